package e2e

import (
	"bytes"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/stacktest"
	"tidings/internal/testrig"
	"tidings/subgraphs/media"
	"tidings/subgraphs/media/resumable"
)

// bulkyPhoto is a small picture, padded with comments in which no stretch repeats.
func bulkyPhoto(t *testing.T, comments int) []byte {
	photo, random := testrig.Photo(t, 16, 16), rand.NewChaCha8([32]byte{})
	file := bytes.Clone(photo[:2])
	for range comments {
		comment := make([]byte, 0x8000-2)
		_, _ = random.Read(comment)
		file = append(append(file, 0xFF, 0xFE, 0x80, 0x00), comment...)
	}
	return append(file, photo[2:]...)
}

func mediaStatus(c *testrig.Client, mediaID string) string {
	return c.Do(`query($id: ID!) { media(id: $id) { status } }`, vars{"id": mediaID}).Get("media.status").Str
}

func assertStoredWhole(t *testing.T, c *testrig.Client, flags []string, mediaID string, file []byte) {
	t.Helper()
	testrig.Until(t, "it is processed", func() bool { return mediaStatus(c, mediaID) != "PROCESSING" })
	assert.Equal(t, "READY", mediaStatus(c, mediaID))
	assert.True(t, bytes.Equal(file, testrig.Original(t, flags, mediaID)), "the original differs from the file")
}

// assertUploadsResume starts uploads at one endpoint and ends them at another.
func assertUploadsResume(t *testing.T, c *testrig.Client, flags []string, first, second *testrig.Endpoint) {
	file, path := bulkyPhoto(t, 180), filepath.Join(t.TempDir(), "photo")
	require.NoError(t, os.WriteFile(path, file, 0o600))
	output, err := testrig.RunTool(t, "clients/tus.js", first.URL, second.URL, strings.TrimPrefix(c.Header.Get("Authorization"), "Bearer "), path)
	require.NoError(t, err, output)
	require.Len(t, strings.Fields(output), 2, output)
	for mediaID := range strings.FieldsSeq(output) {
		assertStoredWhole(t, c, flags, mediaID, file)
	}
	assertSilenceLosesNothing(t, c, flags, first, second)
}

// assertSilenceLosesNothing checks that a hanging connection's bytes are kept, and not those that it sends too late.
func assertSilenceLosesNothing(t *testing.T, c *testrig.Client, flags []string, first, second *testrig.Endpoint) {
	file := bulkyPhoto(t, 3)
	upload := c.Begin(len(file))
	wake := c.At(first).Stall(upload, append(bytes.Clone(file[:40_000]), make([]byte, 1000)...), 40_000)
	testrig.Until(t, "the bytes are saved", func() bool { return c.At(second).Offset(upload) == 40_000 })
	require.Equal(t, http.StatusNoContent, c.At(second).Chunk(upload, 40_000, file[40_000:50_000]).Status)
	assert.Equal(t, http.StatusConflict, wake())
	require.Equal(t, http.StatusNoContent, c.Chunk(upload, 50_000, file[50_000:]).Status)
	assert.Equal(t, len(file), c.Offset(upload))
	assertStoredWhole(t, c, flags, upload, file)
	assert.Empty(t, testrig.BlobKeys(t, flags, "uploads/"))
}

func TestABrokenUploadResumes(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	assertUploadsResume(t, site.SignUp("sender"), site.Flags, site.Endpoint, site.Endpoint)
}

func TestABrokenUploadResumesOnAnotherGateway(t *testing.T) {
	stacktest.Require(t)
	cluster := binary(t).Cluster(t, 17580, "--no-rate-limits")
	t.Setenv("NODE_EXTRA_CA_CERTS", stacktest.TLS().CAFile) // Location leads to nginx.
	sender := cluster.Front.SignUp("sender")
	assertUploadsResume(t, sender, cluster.Flags, cluster.Gateways[0], cluster.Gateways[1])
	assertSilenceLosesNothing(t, sender, cluster.Flags, cluster.Front, cluster.Gateways[1])
	created := sender.At(cluster.Gateways[0]).Tus(http.MethodPost, "", nil, "Upload-Length", "9")
	assert.Contains(t, created.Header.Get("Location"), cluster.Front.URL+"/uploads/med_")
}

func TestAnUploadIsItsOwnersAlone(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	owner, other, file := site.SignUp("owner"), site.SignUp("other"), bulkyPhoto(t, 2)
	upload, ended := owner.Begin(len(file)), owner.Begin(len(file))
	for c, status := range map[*testrig.Client]int{other: http.StatusNotFound, site.Anonymous(): http.StatusUnauthorized} {
		assert.Equal(t, status, c.Tus(http.MethodHead, upload, nil).Status)
		assert.Equal(t, status, c.Chunk(upload, 0, file).Status)
		assert.Equal(t, status, c.Tus(http.MethodDelete, upload, nil).Status)
	}
	assert.Equal(t, http.StatusUnauthorized, site.Anonymous().Tus(http.MethodPost, "", nil, "Upload-Length", "9").Status)
	assert.Equal(t, http.StatusMethodNotAllowed, owner.Tus(http.MethodGet, upload, nil).Status)
	assert.Zero(t, owner.Offset(upload))

	owner.Chunk(ended, 0, file[:5000])
	assert.Equal(t, http.StatusNoContent, owner.Tus(http.MethodDelete, ended, nil).Status)
	assert.Equal(t, -1, owner.Offset(ended))
	assert.Empty(t, testrig.BlobKeys(t, site.Flags, "uploads/"))

	owner.Chunk(upload, 0, file[:5000])
	require.NotEmpty(t, testrig.BlobKeys(t, site.Flags, "uploads/"))
	owner.Do(deleteAccount, vars{"password": testrig.Password})
	testrig.Until(t, "the parts are erased", func() bool { return len(testrig.BlobKeys(t, site.Flags, "uploads/")) == 0 })
}

func TestAnUnusableUploadIsRefusedEarly(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t, "--cors-origins", "https://app.example")
	c, file := site.SignUp("sender"), bulkyPhoto(t, 2)
	refused := func(response testrig.Response, status int, cause string) {
		t.Helper()
		assert.Equal(t, status, response.Status)
		assert.Contains(t, response.Get("errors.0.message").Str, cause)
	}
	create := func(size int) testrig.Response {
		return c.Tus(http.MethodPost, "", nil, "Upload-Length", strconv.Itoa(size))
	}
	refused(create(media.MaxUploadBytes+1), http.StatusRequestEntityTooLarge, "500 MB")
	refused(create(0), http.StatusBadRequest, "empty")
	large := c.Begin(41 << 20)
	require.Equal(t, http.StatusNoContent, c.Chunk(large, 0, file[:2]).Status)
	refused(c.Chunk(large, 2, file[2:media.HeadBytes]), http.StatusRequestEntityTooLarge, "40 MB")
	assert.Equal(t, -1, c.Offset(large))
	refused(c.Chunk(c.Begin(1<<20), 0, append([]byte("%PDF-1.7\n"), make([]byte, media.HeadBytes)...)), http.StatusBadRequest, "not a picture or a video")
	assert.Empty(t, testrig.BlobKeys(t, site.Flags, "uploads/"))

	for range resumable.MaxOpen {
		c.Begin(9)
	}
	refused(create(9), http.StatusRequestEntityTooLarge, "50 unfinished uploads")

	offer := c.Tus(http.MethodOptions, "", nil, "Origin", "https://app.example").Header
	assert.Equal(t, "creation,creation-with-upload,termination,expiration", offer.Get("Tus-Extension"))
	assert.Contains(t, offer.Get("Access-Control-Expose-Headers"), "Upload-Offset")
	preflight := site.Anonymous().Tus(http.MethodOptions, large, nil, "Origin", "https://app.example", "Access-Control-Request-Method", "PATCH")
	assert.Equal(t, "PATCH", preflight.Header.Get("Access-Control-Allow-Methods"))
}

func TestAbandonedUploadsAndUnusedMediaExpire(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t, "--auth-token-lifetime", "720h")
	author, suspended, moderator := site.SignUp("author"), site.SignUp("suspended"), site.Staff("mod", "moderator")
	file := bulkyPhoto(t, 1)
	avatar := func(c *testrig.Client) string {
		mediaID := c.Upload(file)
		c.Do(`mutation($id: ID!) { updateProfile(input: {avatarId: $id}) { __typename } }`, vars{"id": mediaID})
		return mediaID
	}
	pass := func(d time.Duration, kept ...string) {
		t.Helper()
		site.Advance(d)
		site.Sweep()
		var originals []string
		for _, key := range testrig.BlobKeys(t, site.Flags, "originals/") {
			originals = append(originals, strings.Split(key, "/")[1])
		}
		assert.ElementsMatch(t, kept, originals)
	}
	unused, posted, takenDown, worn, hidden := author.Upload(file), author.Upload(file), author.Upload(file), avatar(author), avatar(suspended)
	author.Post("kept", vars{"mediaIds": []string{posted}})
	moderator.Do(testrig.Moderate("takeDownPost", author.Post("taken down", vars{"mediaIds": []string{takenDown}})))
	moderator.Do(testrig.Moderate("suspendAccount", suspended.ID))
	abandoned, slow := author.Begin(len(file)), author.Begin(len(file))
	expires := contract.Must(http.ParseTime(author.Chunk(abandoned, 0, file[:5000]).Header.Get("Upload-Expires")))(t)
	assert.WithinDuration(t, time.Now().Add(24*time.Hour), expires, testrig.Patience)

	pass(23*time.Hour, unused, posted, takenDown, worn, hidden)
	assert.Equal(t, 5000, author.Offset(abandoned))
	require.Equal(t, http.StatusNoContent, author.Chunk(slow, 0, file).Status)
	site.Settle()

	pass(2*time.Hour, slow, posted, takenDown, worn, hidden)
	assert.Equal(t, -1, author.Offset(abandoned))
	assert.Empty(t, testrig.BlobKeys(t, site.Flags, "uploads/"))
	assert.Empty(t, mediaStatus(author, unused))
	assert.Empty(t, testrig.BlobKeys(t, site.Flags, "renditions/"+unused+"/"))

	pass(media.RecheckInterval, posted, takenDown, avatar(author), hidden)
}
