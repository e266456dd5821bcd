package backup

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/backup/backuptest"
	"tidings/internal/blob/files"
	"tidings/internal/contract"
)

// holding returns stores that keep one kind in a slice, and no other.
func holding[R any](kind Kind[R], records *[]R) []Part {
	return []Part{{Tables: append(catalog(func(string) {}), Table[R]{
		Kind: kind,
		Dump: func(_ context.Context, emit func(R) error) (err error) {
			for i := 0; i < len(*records) && err == nil; i++ {
				err = emit((*records)[i])
			}
			return err
		},
		Load: func(_ context.Context, more []R) error {
			if *records = append(*records, more...); len(more) > loadBatch {
				return errors.New("the batch is too large")
			}
			return nil
		},
	})}}
}

func target(t *testing.T, posts *[]Post) Target {
	return Target{Parts: holding(Posts, posts), Blobs: contract.Must(files.Open(t.TempDir()))(t), Rebuild: func(context.Context) error { return nil }}
}

func TestManyRecordsTravelInBoundedFilesAndBatches(t *testing.T) {
	var posts, restored []Post
	for i := range 2 * loadBatch {
		posts = append(posts, Post{Text: strings.Repeat("ab", 600) + strconv.Itoa(i)})
	}
	var packed bytes.Buffer
	w := contract.Must(NewWriter(&packed, time.Now(), Fingerprints{}, quiet))(t)
	require.NoError(t, w.Records(t.Context(), holding(Posts, &posts)))
	assert.Equal(t, len(posts), contract.Must(w.Close())(t).Records())

	written := backuptest.Unpack(t, packed.Bytes())
	assert.Equal(t, []string{headerFile, "records/posts/000001.jsonl", "records/posts/000002.jsonl", manifestFile}, Map(written, func(f file) string { return f.Name }))
	assert.JSONEq(t, backuptest.WithManifest(written[:3])[3].Content, written[3].Content)
	require.NoError(t, contract.Must(verify(packed.Bytes()))(t).Restore(t.Context(), target(t, &restored), quiet))
	assert.Equal(t, posts, restored)
}

func TestARestoreNeedsEmptyStores(t *testing.T) {
	archive := contract.Must(verify(sealed(t, backuptest.Sample())))(t)
	withPost, withBlob, withIndex := target(t, &[]Post{{}}), target(t, new([]Post)), target(t, new([]Post))
	require.NoError(t, withBlob.Blobs.Put(t.Context(), "a/b", strings.NewReader("")))
	withIndex.Parts[0].Occupied = func(context.Context) (bool, error) { return true, nil }
	for want, to := range map[string]Target{"posts": withPost, "files": withBlob, "derived data": withIndex} {
		assert.ErrorContains(t, archive.Restore(t.Context(), to, quiet), "not empty: they hold "+want)
		assert.NoError(t, Finished(t.Context(), to.Blobs))
	}
}

func TestAnUnfinishedRestoreIsKnownAndTakesOnlyItsOwnArchive(t *testing.T) {
	ctx, sample, to := t.Context(), backuptest.Sample(), target(t, new([]Post))
	archive, other := contract.Must(verify(sealed(t, sample)))(t), sealed(t, sample[:3])
	failing := to
	failing.Rebuild = func(context.Context) error { return errors.New("no room") }
	require.ErrorContains(t, archive.Restore(ctx, failing, quiet), "no room")
	assert.ErrorIs(t, Finished(ctx, to.Blobs), ErrUnfinished)
	assert.ErrorContains(t, contract.Must(verify(other))(t).Restore(ctx, to, quiet), "part of another backup")

	replaced := *archive
	replaced.content = bytes.NewReader(other)
	assert.ErrorContains(t, replaced.Restore(ctx, to, quiet), "was replaced")
	assert.ErrorIs(t, Finished(ctx, to.Blobs), ErrUnfinished)

	require.NoError(t, archive.Restore(ctx, to, quiet))
	assert.NoError(t, Finished(ctx, to.Blobs))
}

func TestAFileGetsItsNameOnlyWhenWhole(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "site.tar.gz")
	writing := func(text string, outcome func() error) func(io.Writer) error {
		return func(w io.Writer) error {
			contract.Must(io.WriteString(w, text))(t)
			return outcome()
		}
	}
	fail, succeed := func() error { return errors.New("no room") }, func() error { return nil }
	assertOnly := func(text string) {
		t.Helper()
		assert.Equal(t, text, string(contract.Must(os.ReadFile(path))(t)))
		assert.Len(t, contract.Must(os.ReadDir(dir))(t), 1)
		assert.EqualValues(t, 0o600, contract.Must(os.Stat(path))(t).Mode())
	}
	require.ErrorContains(t, Create(path, false, writing("half", fail)), "no room")
	assert.Empty(t, contract.Must(os.ReadDir(dir))(t))

	require.ErrorContains(t, Create(path, false, writing("slower", func() error {
		assert.NoFileExists(t, path)
		return Create(path, false, writing("first", succeed))
	})), "exists")
	assertOnly("first")
	require.ErrorContains(t, Create(path, false, nil), "--overwrite")
	require.Error(t, Create(path, true, writing("half", fail)))
	assertOnly("first")
	require.NoError(t, Create(path, true, writing("second", succeed)))
	assertOnly("second")
	assert.ErrorContains(t, Create(dir, true, nil), "is a folder")
}
