// Package files owns the embedded blob store: one file for each blob, at its key.
package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"

	"tidings/internal/blob"
	"tidings/internal/fault"
)

// incoming holds blobs while they are written, and those that a snapshot keeps. No key reaches it, because of its dot.
const incoming = ".incoming"

// Store implements blob.Store.
type Store struct {
	dir string

	mu       sync.RWMutex // Changes share it, so that a snapshot begins and ends between them.
	snapshot *Snapshot
}

// Open returns the store in dir, which it makes if need be. It discards what a crash left half
// written, so only one process at a time may use the folder.
func Open(dir string) (*Store, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if err := os.RemoveAll(filepath.Join(dir, incoming)); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Join(dir, incoming), 0o700); err != nil {
		return nil, err
	}
	return &Store{dir: dir}, syncDir(filepath.Dir(dir))
}

// Put implements blob.Store.
func (s *Store) Put(ctx context.Context, key string, content io.Reader) error {
	err := s.put(ctx, key, content)
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		return &fault.Error{Code: fault.Unavailable, Message: "the server's disk is full: try again later", Cause: err}
	}
	return err
}

func (s *Store) put(ctx context.Context, key string, content io.Reader) error {
	path, err := s.path(key)
	if err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Join(s.dir, incoming), "")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if _, err = io.Copy(file, content); err == nil {
		err = file.Sync()
	}
	if err := errors.Join(err, file.Close(), ctx.Err()); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := s.change(key, false, func() error { return os.Rename(file.Name(), path) }); err != nil {
		return err
	}
	// Any folder on the way may be new, and is only durable once its parent is.
	for path != s.dir {
		path = filepath.Dir(path)
		if err := syncDir(path); err != nil {
			return err
		}
	}
	return nil
}

// Open implements blob.Store.
func (s *Store) Open(_ context.Context, key string) (io.ReadSeekCloser, error) {
	path, err := s.path(key)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, blob.ErrNotFound
	} else if err != nil {
		return nil, err
	}
	return file, nil
}

// DeletePrefix implements blob.Store.
func (s *Store) DeletePrefix(_ context.Context, prefix string) error {
	folder, ok := strings.CutSuffix(prefix, "/")
	if !ok {
		return fmt.Errorf("the blob prefix %q does not end in a slash", prefix)
	}
	path, err := s.path(folder)
	if err != nil {
		return err
	}
	if err := s.change(folder, true, func() error { return os.RemoveAll(path) }); err != nil {
		return err
	}
	if err := syncDir(filepath.Dir(path)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (s *Store) path(key string) (string, error) {
	local, err := filepath.Localize(key)
	if err != nil || strings.HasPrefix(key, ".") {
		return "", fmt.Errorf("%q is not a blob key", key)
	}
	return filepath.Join(s.dir, local), nil
}

func syncDir(path string) error {
	if runtime.GOOS == "windows" {
		return nil // It cannot sync a folder.
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
