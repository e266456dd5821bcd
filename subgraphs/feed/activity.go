package feed

import (
	"context"
	"slices"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
)

// ActivityStore is the part of a Store that feeds are read from. A source is an account or a channel.
type ActivityStore interface {
	// Activity merges the posts and reposts of some sources. Each entry refers to a post, and is there
	// once for each source that has it.
	Activity(ctx context.Context, sources []id.ID, span Span) ([]page.Entry, error)
	// Activities is a page.Source of each source's own activity, highest position first.
	Activities(ctx context.Context, queries []page.Query) ([][]page.Entry, error)
	// LatestReposts returns the last repost of each post by one of the accounts, at or below the
	// position upTo, or at any position if that is empty. Each entry refers to the account.
	LatestReposts(ctx context.Context, posts, accounts []id.ID, upTo string) (map[id.ID]page.Entry, error)
	// SetActivity adds entries to their sources' activity or takes them out, to repair it.
	SetActivity(ctx context.Context, places []Place, present bool) error

	// MarkPulled records that an account's entry at a position will never be pushed to timelines.
	MarkPulled(ctx context.Context, account id.ID, position string) error
	// OweChunk records a chunk that is yet to be pushed and then commits its event.
	OweChunk(ctx context.Context, chunk Chunk, event events.Event) error
	// SettleChunk records that a chunk has been pushed.
	SettleChunk(ctx context.Context, chunk Chunk) error
	// Unpushed returns, for each account that has one, its highest position that is pulled or owed.
	Unpushed(ctx context.Context, accounts []id.ID) (map[id.ID]string, error)

	// RaiseMarker moves one of an owner's markers to a position, unless it is there or higher.
	RaiseMarker(ctx context.Context, owner id.ID, name, position string) error
	// DropMarker removes one of an owner's markers, if it is there.
	DropMarker(ctx context.Context, owner id.ID, name string) error
	// Markers returns the position of each of an owner's markers, by name.
	Markers(ctx context.Context, owner id.ID) (map[string]string, error)

	// EraseChanges takes the changes to posts, or the turns about accounts, out of the Log, whose head stays as it is.
	EraseChanges(ctx context.Context, posts []id.ID) error
	// EraseAccount removes an account's changes, idempotency keys and markers, and what it has unpushed.
	EraseAccount(ctx context.Context, account id.ID) error
}

// Span is a stretch of a merged list.
type Span struct {
	After     string // Start past this position; empty for the start.
	Ascending bool   // Lowest position first, instead of highest.
	Limit     int
}

// Place is an entry in one source's activity.
type Place struct {
	Source id.ID
	page.Entry
}

// activity is Store.Activity without the repeats that channels cause. It is short only at the end.
func (s *Service) activity(ctx context.Context, sources []id.ID, span Span) ([]page.Entry, error) {
	var entries []page.Entry
	for wanted := span.Limit; ; span.Limit *= 2 {
		more, err := s.deps.Store.Activity(ctx, sources, span)
		if err != nil {
			return nil, err
		}
		if entries = slices.Compact(append(entries, more...)); len(more) < span.Limit || len(entries) >= wanted {
			return entries[:min(len(entries), wanted)], nil
		}
		span.After = more[len(more)-1].Position
	}
}
