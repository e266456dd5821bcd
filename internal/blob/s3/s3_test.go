package s3

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"tidings/internal/blob"
	"tidings/internal/blob/blobtest"
	"tidings/internal/config"
	"tidings/internal/contract"
	"tidings/internal/fault"
	"tidings/internal/stacktest"
)

func TestMain(m *testing.M) {
	if err := os.Setenv("AWS_EC2_METADATA_DISABLED", "true"); err != nil {
		panic(err)
	}
	m.Run()
}

// open returns a store whose site is dropped when the test ends.
func open(t *testing.T, cfg config.Config) *Store {
	require.NotEmpty(t, cfg.S3.AccessKeyID, "a test must never reach the SDK's default credentials")
	store := contract.Must(Open(cfg.S3, cfg.Site))(t)
	t.Cleanup(func() { assert.NoError(t, store.Drop(context.WithoutCancel(t.Context()))) })
	return store
}

func noise(size int) []byte {
	content := make([]byte, size)
	rand.Read(content)
	return content
}

func TestContract(t *testing.T) {
	blobtest.Run(t, func(t *testing.T) blob.Store { return open(t, stacktest.Config(t)) })
}

func TestContractOverTLS(t *testing.T) {
	blobtest.Run(t, func(t *testing.T) blob.Store {
		cfg := stacktest.Config(t)
		cfg.S3.Endpoint, cfg.S3.TLS = "https://127.0.0.1:8434", stacktest.TLS()
		return open(t, cfg)
	})
}

func TestRefusedConnections(t *testing.T) {
	for cause, spoil := range map[string]func(*config.S3){
		"StatusCode: 403":   func(s *config.S3) { s.SecretAccessKey = "wrong" },
		"StatusCode: 404":   func(s *config.S3) { s.Bucket = "missing" },
		"unknown authority": func(s *config.S3) { s.Endpoint = "https://127.0.0.1:8434" },
	} {
		cfg := stacktest.Config(t)
		spoil(&cfg.S3)
		store := contract.Must(Open(cfg.S3, cfg.Site))(t)
		_, readErr := store.Open(t.Context(), "a/b")
		for _, err := range []error{store.Ping(t.Context()), readErr} {
			assert.ErrorContains(t, err, cause)
			assert.True(t, fault.Is(err, fault.Unavailable), err)
		}
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	for flag, spoil := range map[string]func(*config.S3){
		"--s3-bucket":            func(s *config.S3) { s.Bucket = "" },
		"--s3-secret-access-key": func(s *config.S3) { s.SecretAccessKey = "" },
		"--s3-endpoint":          func(s *config.S3) { s.TLS.Enabled = true },
	} {
		settings := config.S3{Bucket: "b", Endpoint: "http://127.0.0.1:8433", AccessKeyID: "key", SecretAccessKey: "secret"}
		spoil(&settings)
		_, err := Open(settings, "site")
		assert.ErrorContains(t, err, flag)
	}
}

func TestAnOutageIsUnavailableAndPasses(t *testing.T) {
	ctx, cfg := t.Context(), stacktest.Config(t)
	valve := stacktest.NewValve(t, strings.TrimPrefix(cfg.S3.Endpoint, "http://"))
	cfg.S3.Endpoint = "http://" + valve.Address
	store := open(t, cfg)
	require.NoError(t, store.Put(ctx, "a/b", strings.NewReader("kept")))
	content := contract.Must(store.Open(ctx, "a/b"))(t)

	valve.Shut()
	_, openErr := store.Open(ctx, "a/b")
	_, readErr := io.ReadAll(content)
	for _, err := range []error{openErr, readErr, store.Ping(ctx), store.Put(ctx, "a/b", strings.NewReader("lost")), store.DeletePrefix(ctx, "a/")} {
		assert.True(t, fault.Is(err, fault.Unavailable), err)
	}

	valve.Open()
	require.NoError(t, store.Ping(ctx))
	assert.Equal(t, "kept", string(contract.Must(io.ReadAll(content))(t)))
}

func TestAFailedUploadIsAborted(t *testing.T) {
	store := open(t, stacktest.Config(t))

	err := store.Put(t.Context(), "a/b", io.MultiReader(bytes.NewReader(noise(partSize+1)), iotest.ErrReader(io.ErrUnexpectedEOF)))

	assert.Same(t, io.ErrUnexpectedEOF, err)
	pending := contract.Must(store.client.ListMultipartUploads(t.Context(), &s3.ListMultipartUploadsInput{Bucket: store.bucket, Prefix: &store.root}))(t)
	assert.Empty(t, pending.Uploads)
	_, err = store.Open(t.Context(), "a/b")
	assert.ErrorIs(t, err, blob.ErrNotFound)
}

// rangeLog notes the ranges that are asked of the server.
type rangeLog struct {
	s3.HTTPClient
	ranges []string
}

func (l *rangeLog) Do(request *http.Request) (*http.Response, error) {
	if request.Method == http.MethodGet {
		l.ranges = append(l.ranges, request.Header.Get("Range"))
	}
	return l.HTTPClient.Do(request)
}

func TestReadsFetchOnlyWindows(t *testing.T) {
	store, whole := open(t, stacktest.Config(t)), noise(2*partSize)
	require.NoError(t, store.Put(t.Context(), "a/b", bytes.NewReader(whole)))
	log := &rangeLog{HTTPClient: store.client.Options().HTTPClient}
	store.client = s3.New(store.client.Options(), func(o *s3.Options) { o.HTTPClient = log })

	content := contract.Must(store.Open(t.Context(), "a/b"))(t)
	contract.Must(content.Seek(partSize-5, io.SeekStart))(t)
	assert.Empty(t, log.ranges)
	assert.Equal(t, whole[partSize-5:partSize+5], contract.Must(io.ReadAll(io.LimitReader(content, 10)))(t))
	assert.Equal(t, []string{fmt.Sprintf("bytes=%d-%d", partSize-5, partSize-5+firstWindow-1)}, log.ranges)

	contract.Must(content.Seek(0, io.SeekStart))(t)
	assert.True(t, bytes.Equal(whole, contract.Must(io.ReadAll(content))(t)))
}

func TestAReaderNeverMixesVersions(t *testing.T) {
	store := open(t, stacktest.Config(t))
	require.NoError(t, store.Put(t.Context(), "a/b", strings.NewReader("old")))
	content := contract.Must(store.Open(t.Context(), "a/b"))(t)
	require.NoError(t, store.Put(t.Context(), "a/b", strings.NewReader("new")))

	_, err := io.ReadAll(content)
	assert.ErrorContains(t, err, "PreconditionFailed")
}

func TestDeletingPages(t *testing.T) {
	ctx, store := t.Context(), open(t, stacktest.Config(t))
	var writers errgroup.Group
	writers.SetLimit(8)
	for i := range 1001 {
		writers.Go(func() error { return store.Put(ctx, fmt.Sprint("a/", i), strings.NewReader("")) })
	}
	require.NoError(t, writers.Wait())

	require.NoError(t, store.DeletePrefix(ctx, "a/"))

	assert.Empty(t, contract.Must(store.client.ListObjectsV2(ctx, &s3.ListObjectsV2Input{Bucket: store.bucket, Prefix: &store.root}))(t).Contents)
}

func TestKeysStayInTheSite(t *testing.T) {
	store := open(t, stacktest.Config(t))
	for _, key := range []string{"", ".", "../a", "a//b"} {
		assert.ErrorContains(t, store.Put(t.Context(), key, strings.NewReader("x")), "not a blob key", key)
	}
}
