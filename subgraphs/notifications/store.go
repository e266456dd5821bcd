package notifications

import (
	"context"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
)

// Store keeps acts, and how far each recipient has read. It keeps no counts, and a notification's
// position follows from its acts. So no call needs a transaction over several records: one that
// fails half way is made again, and must then finish the work.
type Store interface {
	Log
	ListenerStore
	PreferenceStore
	PersonalStore

	// Record stores each act, unless its post was removed or that actor's act in that notification
	// is there at the same or a higher version. An act keeps the position of its first version.
	// That comes from place, called as late as can be so that positions follow the order of commits.
	// If that version is active, the event from gained is committed after the act is in the inbox, at least once.
	Record(ctx context.Context, acts []Act, place func() string, gained func(Act) events.Event) error
	// SetHidden stores the Hidden of each act that is still at that version.
	SetHidden(ctx context.Context, acts []Act) error
	// RemovePost drops the acts about a post, and any that are recorded later.
	RemovePost(ctx context.Context, post id.ID) error
	// MarkRead raises the recipient's read mark to the position. It never lowers it.
	MarkRead(ctx context.Context, recipient id.ID, position string) error

	// Inbox lists the notifications of the query's owner that have an active act, at the position
	// of their latest one, highest first. It stops short of the position above.
	Inbox(ctx context.Context, query page.Query, above string) ([]page.Entry, error)
	// Acts returns, for each of the notifications that is the recipient's, up to limit active acts
	// with positions higher than above, highest first.
	Acts(ctx context.Context, recipient id.ID, notifications []id.ID, above string, limit int) (map[id.ID][]Act, error)
	// ActsBy pages through an actor's acts, undone ones too: those to one recipient, or to all for the empty ID.
	// after is the last of the page before, or the zero Act.
	ActsBy(ctx context.Context, actor, recipient id.ID, after Act, limit int) ([]Act, error)
	// ActsAbout returns an actor's acts about one post.
	ActsAbout(ctx context.Context, post, actor id.ID) ([]Act, error)
	// ReadMark returns the position up to which the recipient has read, or the empty one.
	ReadMark(ctx context.Context, recipient id.ID) (string, error)
}

// Act is one actor's part in a notification. An undone one stays, inactive, for its version and
// its position.
type Act struct {
	NotificationID id.ID
	RecipientID    id.ID
	ActorID        id.ID
	Kind           Kind
	PostID         id.ID // Empty for the kinds that are about a follow.
	Active         bool
	Version        int64
	Position       string // A key of an id.Source. The store sets it.
	// Hidden is whether the recipient was kept from the act when that was last judged. It says what streams
	// have been told, and no read goes by it.
	Hidden bool
}
