package feed

import (
	"context"
	"errors"
	"time"

	"tidings/internal/id"
)

// ErrTrimmed says that some of the changes asked for are no longer in the Log.
var ErrTrimmed = errors.New("the log has been trimmed past that point")

// Log is the durable record of changes to feeds, which streams replay. Sequence numbers rise in
// commit order: once a reader has seen one, no lower one appears. It holds one change for each
// thing that an account did, however many follow that account.
type Log interface {
	// Append numbers the changes and adds them, skipping any whose key it holds.
	Append(ctx context.Context, at time.Time, changes []Change) error
	// Head returns the latest mark. Trimming does not lower it.
	Head(ctx context.Context) (Mark, error)
	// Read returns the actors' changes numbered above after and up to upTo, lowest first.
	Read(ctx context.Context, actors []id.ID, after, upTo int64, limit int) ([]Change, error)
	// Trim drops the oldest changes, up to the first that was appended at or after the given time.
	Trim(ctx context.Context, before time.Time) error
}

// Mark is a point in a Log.
type Mark struct {
	Epoch    string // Random letters and digits, fixed when the log is made, so that no other log's marks pass for its own.
	Sequence int64
}

// ChangeKind is stored with each change.
type ChangeKind string

// The kinds of change.
const (
	Posted     ChangeKind = "posted"
	Reposted   ChangeKind = "reposted"
	Unreposted ChangeKind = "unreposted"
	Revised    ChangeKind = "revised" // The post was edited, deleted or taken down, or its media changed.
	Restored   ChangeKind = "restored"
)

// Change says that a post's place may be different in the feeds that have the actor, an account or a
// channel, as a source. Streams read what is true now, so changes may be logged in any order.
type Change struct {
	Sequence int64
	Key      string
	Kind     ChangeKind
	ActorID  id.ID
	PostID   id.ID
}
