package files_test

import (
	"io/fs"
	"syscall"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/blob/files"
	"tidings/internal/fault"
)

func TestAFullDiskIsAnOutage(t *testing.T) {
	store, err := files.Open(t.TempDir())
	require.NoError(t, err)

	err = store.Put(t.Context(), "key", iotest.ErrReader(&fs.PathError{Op: "write", Err: syscall.ENOSPC}))

	assert.True(t, fault.Is(err, fault.Unavailable), err)
}
