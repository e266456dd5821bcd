// Package resumable owns uploads that outlast a connection: the tus protocol, and the parts of a
// file until it is whole and becomes media.
//
// No process holds a lock on an upload. Each part is a blob with a name of its own, and counts only
// once it is in the upload's record, which changes by compare-and-set. So of two connections that
// send the same bytes, to any gateways, one is told to ask for the offset again.
package resumable

import (
	"context"
	"log/slog"
	"time"

	"tidings/internal/blob"
	"tidings/internal/id"
	"tidings/internal/idempotency"
	"tidings/subgraphs/media"
)

const (
	// Path is where uploads are served.
	Path = "/uploads/"
	// Lifetime is how long an upload is kept after its last byte.
	Lifetime = 24 * time.Hour
	// MaxOpen is how many unfinished uploads an account may have.
	MaxOpen = 50

	maxParts = 10_000
)

// Upload is the record of one file on its way in.
type Upload struct {
	ID, OwnerID  id.ID // The ID is also that of the media to be.
	Size, Offset int64
	Parts        []string  // The names of the blobs that hold the bytes before Offset, in order.
	BusyUntil    time.Time // Until then, some process is making the media.
	Done         bool      // The media has been made, and the parts are not needed.
	ExpiresAt    time.Time
	Version      int64
}

// Store keeps the records of uploads.
type Store interface {
	// Create adds an upload, or gives an idempotency.RepeatError. Deleting the upload frees its key.
	Create(ctx context.Context, u Upload, key idempotency.Key) error
	// Replace stores an upload if the stored one has the version before, and reports whether it had.
	Replace(ctx context.Context, u Upload) (bool, error)
	// Delete removes an upload, if it exists.
	Delete(ctx context.Context, upload id.ID) error

	// Upload returns an upload, expired or not, and whether it exists.
	Upload(ctx context.Context, upload id.ID) (Upload, bool, error)
	// CountOpen returns how many of an account's uploads are neither done nor expired.
	CountOpen(ctx context.Context, owner id.ID, now time.Time) (int, error)
	// Owned returns some of an account's uploads.
	Owned(ctx context.Context, owner id.ID, limit int) ([]id.ID, error)
	// Expired returns some of the uploads that have expired.
	Expired(ctx context.Context, now time.Time, limit int) ([]id.ID, error)
}

// Deps is what a Service needs.
type Deps struct {
	Store   Store
	Blobs   blob.Store
	Media   *media.Service
	BaseURL string // The public URL, with no trailing slash.
	IDs     *id.Source
	Now     func() time.Time
	Log     *slog.Logger
}

// Service holds the rules of resumable uploads.
type Service struct{ deps Deps }

// New returns a Service.
func New(deps Deps) *Service { return &Service{deps} }

func uploadPrefix(upload id.ID) string            { return "uploads/" + string(upload) + "/" }
func partPrefix(upload id.ID, part string) string { return uploadPrefix(upload) + part + "/" }
func partKey(upload id.ID, part string) string    { return partPrefix(upload, part) + "bytes" }
