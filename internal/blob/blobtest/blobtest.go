// Package blobtest owns the contract that every blob store passes.
package blobtest

import (
	"errors"
	"io"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/blob"
	"tidings/internal/contract"
)

// Run checks the contract of blob.Store.
func Run(t *testing.T, open func(*testing.T) blob.Store) {
	contract.Run(t, open, contract.Checks[blob.Store]{
		"a stream of unknown length is read back": roundTrip,
		"any range can be read":                   ranged,
		"a failed put changes nothing":            interrupted,
		"one of several racing puts wins whole":   racing,
		"a prefix is deleted, and nothing else":   deleted,
		"a walk finds all that is under a prefix": walked,
	})
}

func put(t *testing.T, store blob.Store, key, content string) {
	t.Helper()
	assert.NoError(t, store.Put(t.Context(), key, io.MultiReader(strings.NewReader(content))))
}

func read(t *testing.T, store blob.Store, key string) string {
	t.Helper()
	content := contract.Must(store.Open(t.Context(), key))(t)
	defer content.Close()
	return string(contract.Must(io.ReadAll(content))(t))
}

func assertMissing(t *testing.T, store blob.Store, key string) {
	t.Helper()
	_, err := store.Open(t.Context(), key)
	assert.ErrorIs(t, err, blob.ErrNotFound, key)
}

func roundTrip(t *testing.T, store blob.Store) {
	assertMissing(t, store, "a/b/c")
	// The long one is more than one part of an S3 multipart upload.
	for _, content := range []string{strings.Repeat("0123456789", 600_000), "shorter", ""} {
		put(t, store, "a/b/c", content)
		assert.True(t, content == read(t, store, "a/b/c"), "%d bytes", len(content))
	}
}

func ranged(t *testing.T, store blob.Store) {
	put(t, store, "a/b", "0123456789")
	content := contract.Must(store.Open(t.Context(), "a/b"))(t)
	defer content.Close()
	require.NoError(t, iotest.TestReader(content, []byte("0123456789")))
	assert.EqualValues(t, 10, contract.Must(content.Seek(0, io.SeekEnd))(t))
}

func interrupted(t *testing.T, store blob.Store) {
	put(t, store, "a/old", "old")
	broken := errors.New("broken")
	for _, key := range []string{"a/old", "a/new"} {
		assert.ErrorIs(t, store.Put(t.Context(), key, io.MultiReader(strings.NewReader("part"), iotest.ErrReader(broken))), broken)
	}
	assert.Equal(t, "old", read(t, store, "a/old"))
	assertMissing(t, store, "a/new")
}

func racing(t *testing.T, store blob.Store) {
	var contents []string
	var writers sync.WaitGroup
	for _, letter := range "abcd" {
		content := strings.Repeat(string(letter), 100_000)
		contents = append(contents, content)
		writers.Go(func() { put(t, store, "a/b", content) })
	}
	writers.Wait()
	assert.Contains(t, contents, read(t, store, "a/b"))
}

func deleted(t *testing.T, store blob.Store) {
	for _, key := range []string{"a/1/x", "a/1/y/z", "a/10/x", "b/1/x"} {
		put(t, store, key, key)
	}
	for _, prefix := range []string{"a/1/", "a/1/", "never/made/"} {
		require.NoError(t, store.DeletePrefix(t.Context(), prefix))
	}
	for _, careless := range []string{"", "/", "a/1"} {
		require.Error(t, store.DeletePrefix(t.Context(), careless))
	}
	assertMissing(t, store, "a/1/x")
	assertMissing(t, store, "a/1/y/z")
	assert.Equal(t, "a/10/x", read(t, store, "a/10/x"))
	assert.Equal(t, "b/1/x", read(t, store, "b/1/x"))
}

// Contents returns what a walk finds under a prefix, by key. It calls between after each blob.
func Contents(t *testing.T, blobs blob.Walker, prefix string, between func()) map[string]string {
	t.Helper()
	found := map[string]string{}
	require.NoError(t, blobs.Walk(t.Context(), prefix, func(key string, size int64, content io.Reader) error {
		assert.NotContains(t, found, key)
		found[key] = string(contract.Must(io.ReadAll(content))(t))
		assert.Len(t, found[key], int(size))
		between()
		return nil
	}))
	return found
}

func walked(t *testing.T, store blob.Store) {
	assert.Empty(t, Contents(t, store, "", func() {}))
	all := map[string]string{"a/b/c": "deep", "a/d": "", "ab/day=1/e": "beside"}
	for key, content := range all {
		put(t, store, key, content)
	}
	assert.Equal(t, all, Contents(t, store, "", func() {}))
	assert.Equal(t, map[string]string{"a/b/c": "deep", "a/d": ""}, Contents(t, store, "a/", func() {}))
	assert.Empty(t, Contents(t, store, "z/", func() {}))
	enough := errors.New("enough")
	assert.ErrorIs(t, store.Walk(t.Context(), "", func(string, int64, io.Reader) error { return enough }), enough)
}
