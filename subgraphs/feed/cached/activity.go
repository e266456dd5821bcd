package cached

import (
	"context"
	"slices"
	"strings"
	"time"

	"tidings/internal/cache"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/subgraphs/feed"
)

const (
	// recentDepth is how many of a source's newest entries are kept: the first pages of a feed that merges it in.
	recentDepth = 64
	// fewSources keeps the rebuilding of a timeline, and a long list's feed, from filling the cache.
	fewSources = 64
	entryBytes = 100
)

func (s store) Unpushed(ctx context.Context, accounts []id.ID) (map[id.ID]string, error) {
	return cache.NonZero(ctx, cache.Facts[string]{Cache: s.cache, Kind: unpushedKind, Load: s.Store.Unpushed, Lifetime: 10 * time.Minute}, accounts)
}

// Activity answers from each source's newest entries, if the span lies within those.
func (s store) Activity(ctx context.Context, sources []id.ID, span feed.Span) ([]page.Entry, error) {
	if span.Ascending || span.Limit > recentDepth || len(sources) > fewSources || !s.cache.Usable(ctx) {
		return s.Store.Activity(ctx, sources, span)
	}
	lists, err := s.newest(recentKind, recentDepth, s.Activities).Get(ctx, id.Unique(sources))
	if err != nil {
		return nil, err
	}
	var merged []page.Entry
	floor := "" // Below it, some source has entries that are not kept.
	for _, entries := range lists {
		if len(entries) == recentDepth {
			floor = max(floor, entries[recentDepth-1].Position)
		}
		merged = append(merged, feed.Window{Entries: entries}.Below(span.After, span.Limit).Entries...)
	}
	slices.SortFunc(merged, func(a, b page.Entry) int { return strings.Compare(b.Position, a.Position) })
	merged = merged[:min(len(merged), span.Limit)]
	if floor != "" && (len(merged) < span.Limit || len(merged) > 0 && merged[len(merged)-1].Position < floor) {
		return s.Store.Activity(ctx, sources, span)
	}
	return merged, nil
}

// newest returns the first so many entries of each owner's list.
func (s store) newest(kind id.Kind, depth int, source page.Source) cache.Facts[[]page.Entry] {
	return cache.Facts[[]page.Entry]{
		Cache: s.cache, Kind: kind, Bytes: func(entries []page.Entry) int { return len(entries) * entryBytes },
		Load: func(ctx context.Context, owners []id.ID) (map[id.ID][]page.Entry, error) {
			lists, err := source(ctx, page.Queries(owners, depth))
			found := make(map[id.ID][]page.Entry, len(lists))
			for i, entries := range lists {
				found[owners[i]] = entries
			}
			return found, err
		},
	}
}

// MarkPulled and OweChunk fail if their purge does, since the change must not be logged before readers can find it.
func (s store) MarkPulled(ctx context.Context, account id.ID, position string) error {
	return s.forgetting(ctx, s.Store.MarkPulled(ctx, account, position), cache.Keys(unpushedKind, account))
}

func (s store) OweChunk(ctx context.Context, chunk feed.Chunk, event events.Event) error {
	return s.forgetting(ctx, s.Store.OweChunk(ctx, chunk, event), cache.Keys(unpushedKind, chunk.ActorID))
}

func (s store) SettleChunk(ctx context.Context, chunk feed.Chunk) error {
	return s.forgetting(ctx, s.Store.SettleChunk(ctx, chunk), cache.Keys(unpushedKind, chunk.ActorID))
}

func (s store) SetActivity(ctx context.Context, places []feed.Place, present bool) error {
	sources := id.Each(places, func(p feed.Place) id.ID { return p.Source })
	return s.forgetting(ctx, s.Store.SetActivity(ctx, places, present), cache.Keys(recentKind, sources...))
}
