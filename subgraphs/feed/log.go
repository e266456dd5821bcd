package feed

import (
	"context"
	"time"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/live"
)

// Log is the durable record of changes to feeds, which streams replay. Sequence numbers rise in
// commit order: once a reader has seen one, no lower one appears. It holds one change for each
// thing that an account did, however many follow that account.
type Log interface {
	// Append numbers the changes and adds them, skipping any whose key it holds.
	Append(ctx context.Context, at time.Time, changes []Change) error
	// Head returns the latest mark. Trimming does not lower it.
	Head(ctx context.Context) (live.Mark, error)
	// Read returns the actors' changes numbered above after and up to upTo, lowest first, or live.ErrTrimmed.
	Read(ctx context.Context, actors []id.ID, after, upTo int64, limit int) ([]Change, error)
	// ReadAll is Read for every actor.
	ReadAll(ctx context.Context, after, upTo int64) ([]Change, error)
	// Latest returns the last of an actor's changes that have not been trimmed, highest first.
	Latest(ctx context.Context, actor id.ID, limit int) ([]Change, error)
	// Trim drops the oldest changes, up to the first that was appended at or after the given time.
	Trim(ctx context.Context, before time.Time) error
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
	Foretold   ChangeKind = "foretold" // The post is about to leave a source. No stream follows these.

	// These are turns. In place of a post each has an account or a hashtag's channel, or nothing.
	Followed ChangeKind = "followed" // Or unfollowed.
	Enlisted ChangeKind = "enlisted" // Or taken off the list.
	Filtered ChangeKind = "filtered" // A block or a mute began or ended.
)

// Change says that a post's place may be different in the feeds that have the actor, an account or a
// channel, as a source. Streams read what is true now, so changes may be logged in any order.
type Change struct {
	Sequence int64
	Key      string // It starts with the key of the act's event, and so sorts by time.
	Kind     ChangeKind
	ActorID  id.ID
	PostID   id.ID
	At       time.Time // When it was appended, to the millisecond. The Log sets this and Sequence.
}

func changesOf(event events.Event, kind ChangeKind, post id.ID, actors []id.ID) []Change {
	changes := make([]Change, len(actors))
	for i, actor := range actors {
		changes[i] = Change{Key: event.ID.Key() + actor.Key(), Kind: kind, ActorID: actor, PostID: post}
	}
	return changes
}

func (c Change) arrival() bool { return c.Kind == Posted || c.Kind == Reposted || c.Kind == Restored }
