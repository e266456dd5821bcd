package social

import (
	"context"
	"errors"
	"time"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/relation"
)

// ErrBlocked is the refusal of a follow or a request.
var ErrBlocked = errors.New("a block stands between the accounts")

// Store keeps the graph. Each account has a version, which rises with every change to its terms or to
// an edge that leads from it. A write that changes one commits its event at that version; one that changes
// nothing commits none. A block never stands with a follow or a request between the same two accounts,
// nor a request with the follow that it asks for.
type Store interface {
	PersonalStore
	RequestStore
	InterestStore
	ListStore
	SuggestionStore

	// Follow takes the place of a request. It fails with ErrBlocked.
	Follow(ctx context.Context, edge Edge, event events.Event) error
	Unfollow(ctx context.Context, edge Edge, event events.Event) error
	// Block also ends the follows in both directions, each with its own event, and the requests.
	Block(ctx context.Context, edge Edge, caused BlockEvents) error
	Unblock(ctx context.Context, edge Edge, event events.Event) error
	// Import adds the follows that are new and not blocked, without events, and returns how many.
	Import(ctx context.Context, edges []Edge) (int, error)
	// Recount sets the counts of up to limit accounts, the next above an ID, from their follows. It returns
	// those accounts in order, and how many were wrong. A write that races it is counted once.
	Recount(ctx context.Context, after id.ID, limit int) (checked []id.ID, mended int, err error)

	// Relations leaves out strangers, and mutes that have lapsed by now.
	Relations(ctx context.Context, viewer id.ID, others []id.ID, now time.Time) (map[id.ID]relation.Relation, error)
	// Ties returns up to limit of the account's edges of each kind that Interests leaves out.
	Ties(ctx context.Context, account id.ID, limit int, now time.Time) (Ties, error)
	// Counts may leave out an account that has no follows.
	Counts(ctx context.Context, ids []id.ID) (map[id.ID]Counts, error)
	// MostFollowed returns the accounts with the most followers, most first, and then by ID.
	MostFollowed(ctx context.Context, limit int) ([]id.ID, error)

	// These are each a page.Source, highest position first.
	Followers(ctx context.Context, queries []page.Query) ([][]page.Entry, error)
	Following(ctx context.Context, queries []page.Query) ([][]page.Entry, error)
	Blocked(ctx context.Context, queries []page.Query) ([][]page.Entry, error)
	// Friends is Following, less those that do not follow back. Unless sharedWith is empty, they must be
	// its friends too. Its cost does not depend on how many followers anyone has.
	Friends(ctx context.Context, sharedWith id.ID, queries []page.Query) ([][]page.Entry, error)
}

// RequestStore is the part of a Store that keeps requests to follow.
type RequestStore interface {
	// Request does nothing if the follow already stands. It fails with ErrBlocked.
	Request(ctx context.Context, edge Edge, event events.Event) error
	DropRequest(ctx context.Context, edge Edge, event events.Event) error
	// Accept makes follows of those of the requests that stand.
	Accept(ctx context.Context, requests []Acceptance) error
	// Outgoing counts the follows and the requests that lead from an account.
	Outgoing(ctx context.Context, account id.ID) (int, error)

	// These are each a page.Source, highest position first.
	Requests(ctx context.Context, queries []page.Query) ([][]page.Entry, error)
	SentRequests(ctx context.Context, queries []page.Query) ([][]page.Entry, error)
}

// InterestStore is the part of a Store that keeps mutes and terms. One has lapsed from its End on.
// One that replaces another keeps that one's position.
type InterestStore interface {
	// Mute first drops the account's lapsed mutes. It fails with ErrNoRoom.
	Mute(ctx context.Context, edge Edge, mute Mute, room Room, event events.Event) error
	Unmute(ctx context.Context, edge Edge, event events.Event) error
	// AddTerm first drops the account's lapsed terms. It fails with ErrNoRoom.
	AddTerm(ctx context.Context, account id.ID, term Term, room Room, event events.Event) error
	RemoveTerm(ctx context.Context, account id.ID, kind TermKind, key string, event events.Event) error

	// Interests reads as of one moment. Its tags and words are keys.
	Interests(ctx context.Context, account id.ID, now time.Time) (relation.Interests, error)
	// Muted is a page.Source, highest position first. It may list lapsed mutes.
	Muted(ctx context.Context, queries []page.Query) ([][]page.Entry, error)
	// Mutes returns the account's mutes of the others that have not lapsed.
	Mutes(ctx context.Context, account id.ID, others []id.ID, now time.Time) (map[id.ID]Mute, error)
	// Terms returns those of a kind that have not lapsed, highest position first.
	Terms(ctx context.Context, account id.ID, kind TermKind, now time.Time) ([]Term, error)
}

// Edge is a follow, a request to follow, a block or a mute.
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

// Acceptance is the follow that a request is to become, with its event.
type Acceptance struct {
	Edge  Edge
	Event events.Event
}

// Ties are the accounts at the other ends of an account's edges, in any order.
type Ties struct {
	Followers, Blocking, BlockedBy, Requested, RequestedBy []id.ID
	// Lapse is when the next of its mutes or terms ends.
	Lapse End
}

// Counts is the size of an account's lists.
type Counts struct {
	Followers, Following int
}

// Room is how many mutes, or terms of one kind, an account may have at a time.
type Room struct {
	Most int
	Now  time.Time
}

// End is when a mute or a term lapses, in milliseconds since the Unix epoch.
type End int64

// Never is the End of what does not lapse.
const Never End = 1<<63 - 1

// Time returns nil for Never.
func (e End) Time() *time.Time {
	if e == Never {
		return nil
	}
	return new(time.UnixMilli(int64(e)).UTC())
}
