package social

import (
	"context"
	"errors"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/relation"
)

// ErrBlocked is the refusal of Store.Follow.
var ErrBlocked = errors.New("a block stands between the accounts")

// Store keeps the graph. Each account has a version, which rises with every change to an edge that
// leads from it. A write that changes an edge commits its event at that version; one that changes
// nothing commits none. A follow and a block never stand between the same two accounts.
type Store interface {
	PersonalStore

	Follow(ctx context.Context, edge Edge, event events.Event) error
	Unfollow(ctx context.Context, edge Edge, event events.Event) error
	// Block also ends the follows in both directions, each with its own event.
	Block(ctx context.Context, edge Edge, caused BlockEvents) error
	Unblock(ctx context.Context, edge Edge, event events.Event) error
	// Import adds the follows that are new and not blocked, without events, and returns how many.
	Import(ctx context.Context, edges []Edge) (int, error)

	relation.Reader
	// Counts may leave out an account that has no follows.
	Counts(ctx context.Context, ids []id.ID) (map[id.ID]Counts, error)
	// Followees returns all that the account follows, and its version, as of one moment.
	Followees(ctx context.Context, account id.ID) ([]id.ID, int64, error)
	// MostFollowed returns the accounts with the most followers, most first, and then by ID.
	MostFollowed(ctx context.Context, limit int) ([]id.ID, error)

	// These are each a page.Source, highest position first.
	Followers(ctx context.Context, queries []page.Query) ([][]page.Entry, error)
	Following(ctx context.Context, queries []page.Query) ([][]page.Entry, error)
	Blocked(ctx context.Context, queries []page.Query) ([][]page.Entry, error)
}

// Edge is a follow or a block.
type Edge struct {
	From, To id.ID
	Position string // Its place in both accounts' lists. Removing an edge ignores it.
}

// BlockEvents are the events that a block may cause.
type BlockEvents struct {
	Blocked       events.Event
	FollowEnded   events.Event // Of the blocker's follow.
	FollowerEnded events.Event // Of the blocked account's follow.
}

// Counts is the size of an account's lists.
type Counts struct {
	Followers, Following int
}
