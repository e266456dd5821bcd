package social

import (
	"context"
	"time"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
)

// SuggestionStore is the part of a Store that keeps dismissals, rankings and the round that renews them.
type SuggestionStore interface {
	// Dismiss fails with ErrNoRoom if the account has dismissed as many others as it may.
	Dismiss(ctx context.Context, edge Edge, most int, event events.Event) error
	Restore(ctx context.Context, edge Edge, event events.Event) error
	// Dismissed is a page.Source, highest position first.
	Dismissed(ctx context.Context, queries []page.Query) ([][]page.Entry, error)
	// Dismissals tells which of the others the account has dismissed.
	Dismissals(ctx context.Context, account id.ID, others []id.ID) (map[id.ID]bool, error)

	// Follows tells which of the edges are follows. They have no positions.
	Follows(ctx context.Context, edges []Edge) (map[Edge]bool, error)
	// Followees returns up to limit of the accounts that each one follows, latest first. It is Following, at less cost.
	Followees(ctx context.Context, accounts []id.ID, limit int) (map[id.ID][]id.ID, error)
	// Versions may leave out an account whose version is 0.
	Versions(ctx context.Context, accounts []id.ID) (map[id.ID]int64, error)
	// Wishes may leave out an account that has none. It reads up to limit of each kind of edge.
	Wishes(ctx context.Context, accounts []id.ID, limit int, now time.Time) (map[id.ID]Wishes, error)

	// SaveRankings replaces each account's, unless that has a higher version.
	SaveRankings(ctx context.Context, rankings []Ranking) error
	// Ranking returns the zero value for an account that has none.
	Ranking(ctx context.Context, account id.ID) (Ranking, error)
	// Unrank cuts an ID out of the bodies of up to limit rankings, those of the next accounts above after, and
	// deletes its own. It returns the last of those accounts, or at the end the empty ID.
	Unrank(ctx context.Context, account, after id.ID, limit int) (last id.ID, err error)

	// Round returns the latest, or the zero value.
	Round(ctx context.Context) (Round, error)
	// StartRound does nothing unless the latest round has the key previous. It replaces that round with one
	// whose chunks are numbered as its events are, from 0, and commits those.
	StartRound(ctx context.Context, previous, key string, chunks []events.Event) error
	// FinishChunk does nothing for a chunk that is finished, or is not of the latest round.
	FinishChunk(ctx context.Context, key string, chunk int) error
}

// Wishes is what an account has said about whom to suggest.
type Wishes struct {
	// Unwanted are those that it has asked to follow, mutes, has dismissed, blocks or is blocked by.
	Unwanted []id.ID
	Tags     []string // The keys of those that it follows, latest first.
}

// Ranking is an account's suggestions, as they are stored.
type Ranking struct {
	Account id.ID
	Version int64  // The account's, before its edges were read.
	Body    string // Text in which IDs stand as they are.
}

// Round is one pass over all the accounts.
type Round struct {
	Key               string // It tells when the round began.
	Chunks, Remaining int
}
