package files_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/blob/blobtest"
	"tidings/internal/blob/files"
	"tidings/internal/contract"
)

func TestASnapshotIsAsTheBlobsWere(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	store := contract.Must(files.Open(dir))(t)
	put := func(key, content string) { require.NoError(t, store.Put(ctx, key, strings.NewReader(content))) }
	were := map[string]string{"a/passed": "1", "a-b/ahead": "2", "c/deleted": "3", "d/replaced": "4", "e/kept": "5"}
	for key, content := range were {
		put(key, content)
	}
	snapshot := contract.Must(store.Snapshot())(t)
	_, err := store.Snapshot()
	require.ErrorContains(t, err, "under way")
	require.NoError(t, store.DeletePrefix(ctx, "c/"))
	put("c/deleted", "back")
	put("e/new", "new")
	assert.Equal(t, were, blobtest.Contents(t, snapshot, "", sync.OnceFunc(func() {
		require.NoError(t, store.DeletePrefix(ctx, "a/"))
		require.NoError(t, store.DeletePrefix(ctx, "a-b/"))
		put("d/replaced", "other")
	})))
	require.NoError(t, snapshot.Close())
	assert.Empty(t, contract.Must(os.ReadDir(filepath.Join(dir, ".incoming")))(t))
	assert.Equal(t, map[string]string{"c/deleted": "back", "d/replaced": "other", "e/kept": "5", "e/new": "new"}, blobtest.Contents(t, store, "", func() {}))
}

func TestAWalkFollowsALinkedFolder(t *testing.T) {
	dir := t.TempDir()
	store := contract.Must(files.Open(dir))(t)
	require.NoError(t, os.Symlink(t.TempDir(), filepath.Join(dir, "originals")))
	require.NoError(t, store.Put(t.Context(), "originals/a/file", strings.NewReader("x")))
	assert.Equal(t, map[string]string{"originals/a/file": "x"}, blobtest.Contents(t, store, "", func() {}))
}
