// Package blob owns the interface to stored bytes, such as a folder or an S3 bucket.
package blob

import (
	"context"
	"errors"
	"io"
)

// ErrNotFound says that no blob has the key.
var ErrNotFound = errors.New("no such blob")

// Store keeps blobs by key. A key is a slash-separated path with no empty or dot elements, and is
// never also the folder of another key.
type Store interface {
	Walker
	// Put streams content to the key, replacing what is there, and returns once it is durable.
	// Readers see all of it or none of it. An error from content is returned, possibly wrapped.
	Put(ctx context.Context, key string, content io.Reader) error
	// Open returns a blob, or ErrNotFound. Seeking fetches nothing, so a range costs only its own
	// bytes. ctx must outlive the reads.
	Open(ctx context.Context, key string) (io.ReadSeekCloser, error)
	// DeletePrefix removes every blob under a prefix, which ends in a slash. There may be none.
	DeletePrefix(ctx context.Context, prefix string) error
}

// Walker reads all of some blobs.
type Walker interface {
	// Walk visits each blob under a prefix, which is empty or ends in a slash, and returns any error of
	// visit's. It may miss what is put or deleted meanwhile.
	Walk(ctx context.Context, prefix string, visit Visit) error
}

// Visit is given a blob, whose content lasts until it returns.
type Visit func(key string, size int64, content io.Reader) error
