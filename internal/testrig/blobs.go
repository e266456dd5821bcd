package testrig

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/stretchr/testify/require"

	blobs3 "tidings/internal/blob/s3"
	"tidings/internal/config"
	"tidings/internal/contract"
	"tidings/internal/stacktest"
)

// Original returns an upload as it lies in the stores that the flags name.
func Original(t testing.TB, flags []string, media string) []byte {
	return Blob(t, flags, "originals/"+media+"/file")
}

// Blob returns what those stores have at a key.
func Blob(t testing.TB, flags []string, key string) []byte {
	cfg := contract.Must(config.Parse(flags...))(t)
	if !stacktest.Enabled() {
		return contract.Must(os.ReadFile(filepath.Join(cfg.Data, "blobs", key)))(t)
	}
	content := contract.Must(contract.Must(blobs3.Open(cfg.S3, cfg.Site))(t).Open(t.Context(), key))(t)
	defer content.Close()
	return contract.Must(io.ReadAll(content))(t)
}

// BlobKeys lists up to 1,000 blobs under a prefix, in the stores that the flags name.
func BlobKeys(t testing.TB, flags []string, prefix string) (keys []string) {
	cfg := contract.Must(config.Parse(flags...))(t)
	if !stacktest.Enabled() {
		require.NoError(t, fs.WalkDir(os.DirFS(filepath.Join(cfg.Data, "blobs")), path.Clean(prefix), func(key string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				keys = append(keys, key)
			} else if !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			return nil
		}))
		return keys
	}
	client := s3.New(s3.Options{
		Region: cfg.S3.Region, BaseEndpoint: &cfg.S3.Endpoint, UsePathStyle: true,
		Credentials: credentials.NewStaticCredentialsProvider(cfg.S3.AccessKeyID, cfg.S3.SecretAccessKey, ""),
	})
	listing := contract.Must(client.ListObjectsV2(t.Context(), &s3.ListObjectsV2Input{Bucket: &cfg.S3.Bucket, Prefix: new(cfg.Site + "/" + prefix)}))(t)
	for _, object := range listing.Contents {
		keys = append(keys, strings.TrimPrefix(*object.Key, cfg.Site+"/"))
	}
	return keys
}
