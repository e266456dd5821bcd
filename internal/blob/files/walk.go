package files

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"tidings/internal/blob"
)

// Walk implements blob.Walker.
func (s *Store) Walk(ctx context.Context, prefix string, visit blob.Visit) error {
	return walk(ctx, s.dir, prefix, visit, func(_, file string) (*os.File, error) { return os.Open(file) })
}

// walk passes over a file that open does not find.
func walk(ctx context.Context, dir, prefix string, visit blob.Visit, open func(key, file string) (*os.File, error)) error {
	return eachKey(dir, path.Clean(prefix), func(key string) error {
		file, err := open(key, filepath.Join(dir, key))
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil {
			return err
		}
		defer file.Close()
		info, err := file.Stat()
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		return visit(key, info.Size(), file)
	})
}

// eachKey visits the keys in a folder, by each element in turn. It follows links, as when the originals are on another disk.
func eachKey(dir, folder string, visit func(key string) error) error {
	return fs.WalkDir(os.DirFS(dir), folder, func(key string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil || key == ".":
			return err
		case strings.HasPrefix(key, ".") && entry.IsDir():
			return fs.SkipDir
		case strings.HasPrefix(key, ".") || entry.IsDir():
			return nil
		case entry.Type() == fs.ModeSymlink:
			if _, err := os.Stat(filepath.Join(dir, key)); err != nil {
				return err
			}
			return eachKey(dir, key, visit)
		}
		return visit(key)
	})
}

// Snapshot is the blobs as they were at one instant. It copies nothing: a blob that is replaced or deleted
// before the walk has reached it is first linked aside.
type Snapshot struct {
	store *Store
	aside string

	mu      sync.Mutex
	changed map[string]bool // Keys that are no longer, in the store, as they were.
	reached []string        // The elements of the last key that the walk has opened.
	failure error
}

// Snapshot begins one, which lasts until it is closed. There can be one at a time.
func (s *Store) Snapshot() (*Snapshot, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.snapshot != nil {
		return nil, errors.New("another backup is under way")
	}
	aside, err := os.MkdirTemp(filepath.Join(s.dir, incoming), "snapshot")
	if err != nil {
		return nil, err
	}
	s.snapshot = &Snapshot{store: s, aside: aside, changed: map[string]bool{}}
	return s.snapshot, nil
}

// change replaces a key or deletes a folder. If a snapshot cannot keep what was there, it is the snapshot that fails.
func (s *Store) change(name string, folder bool, apply func() error) error {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if n := s.snapshot; n != nil {
		n.mu.Lock()
		defer n.mu.Unlock()
		if folder {
			n.failure = errors.Join(n.failure, eachKey(s.dir, name, n.keep))
		} else {
			n.failure = errors.Join(n.failure, n.keep(name))
		}
	}
	return apply()
}

func (n *Snapshot) keep(key string) error {
	if n.changed[key] || slices.Compare(strings.Split(key, "/"), n.reached) <= 0 {
		return nil
	}
	n.changed[key] = true
	from, to := filepath.Join(n.store.dir, key), filepath.Join(n.aside, key)
	if _, err := os.Stat(from); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	return os.Link(from, to)
}

// Walk implements blob.Walker, and misses nothing. It can be called once.
func (n *Snapshot) Walk(ctx context.Context, prefix string, visit blob.Visit) error {
	err := walk(ctx, n.store.dir, prefix, visit, func(key, file string) (*os.File, error) {
		n.mu.Lock()
		defer n.mu.Unlock()
		if n.reached = strings.Split(key, "/"); n.changed[key] {
			return nil, fs.ErrNotExist
		}
		return os.Open(file)
	})
	n.end()
	if err := errors.Join(err, n.failure); err != nil {
		return err
	}
	return (&Store{dir: n.aside}).Walk(ctx, prefix, visit)
}

func (n *Snapshot) end() {
	n.store.mu.Lock()
	defer n.store.mu.Unlock()
	if n.store.snapshot == n {
		n.store.snapshot = nil
	}
}

// Close removes what only the snapshot has kept.
func (n *Snapshot) Close() error {
	n.end()
	return os.RemoveAll(n.aside)
}
