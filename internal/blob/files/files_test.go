package files_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/blob"
	"tidings/internal/blob/blobtest"
	"tidings/internal/blob/files"
	"tidings/internal/contract"
)

func TestContract(t *testing.T) {
	blobtest.Run(t, func(t *testing.T) blob.Store { return contract.Must(files.Open(t.TempDir()))(t) })
}

func TestKeysStayInTheFolder(t *testing.T) {
	store := contract.Must(files.Open(filepath.Join(t.TempDir(), "blobs")))(t)
	for _, key := range []string{"", ".", "../a", "a/../../b", "a//b", ".incoming/a"} {
		assert.ErrorContains(t, store.Put(t.Context(), key, strings.NewReader("x")), "not a blob key", key)
		assert.ErrorContains(t, store.DeletePrefix(t.Context(), key+"/"), "not a blob key", key)
	}
}

func TestReopeningKeepsBlobsAndDropsHalfWrittenOnes(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, contract.Must(files.Open(dir))(t).Put(t.Context(), "a/b", strings.NewReader("x")))
	half := filepath.Join(dir, ".incoming", "1")
	require.NoError(t, os.WriteFile(half, []byte("x"), 0o600))

	store := contract.Must(files.Open(dir))(t)
	assert.NoFileExists(t, half)
	assert.NoError(t, contract.Must(store.Open(t.Context(), "a/b"))(t).Close())
}
