package feed

import (
	"context"
	"slices"
	"sort"
	"strings"

	"tidings/internal/cache"
	"tidings/internal/id"
	"tidings/internal/page"
)

// Timelines caches the newest unbroken stretch of each active reader's feed. It may forget a
// timeline at any moment, and does forget an idle one. Entries that no longer belong are not
// removed: reads filter them.
type Timelines interface {
	// Begin replaces the reader's timeline with an empty one, which takes pushes but cannot be read
	// until Finish. So a post is either pushed to it, or already in the store when the builder looks.
	Begin(ctx context.Context, reader id.ID, build string) error
	// Finish merges the contents in, unless the timeline is no longer that build's. Contents that are
	// truncated fill the timeline.
	Finish(ctx context.Context, reader id.ID, build string, contents Window) error
	// Push adds the entry to those of the timelines that exist, unless it is there or falls off the end.
	Push(ctx context.Context, readers []id.ID, entry page.Entry) error
	// Read returns up to limit entries below the position after, or from the top if that is empty.
	// It returns nil if the reader has no finished timeline.
	Read(ctx context.Context, reader id.ID, after string, limit int) (*Window, error)
}

// Window is entries of a timeline, highest position first.
type Window struct {
	Entries   []page.Entry
	Version   int64 // Of the reader's followees, when the timeline was built.
	Truncated bool  // The feed goes on below the timeline's last entry.
}

// merge returns the entries of two lists, highest position first, without repeats.
func merge(a, b []page.Entry) []page.Entry {
	merged := slices.Concat(a, b)
	slices.SortFunc(merged, func(x, y page.Entry) int { return strings.Compare(y.Position, x.Position) })
	return slices.Compact(merged)
}

// stretch returns a span of a feed's entries. Only the top of the home feed has a timeline, which is
// merged with what has not been pushed to it. All else comes straight from the store.
func (s *Service) stretch(ctx context.Context, v *view, span Span) ([]page.Entry, error) {
	if !v.name.home() || span.Ascending {
		return s.activity(ctx, v.all(), span)
	}
	// This comes before the timeline, or a chunk could be pushed and settled between the two reads.
	unpushed, err := s.deps.Store.Unpushed(ctx, v.accounts)
	if err != nil {
		return nil, err
	}
	window := s.window(ctx, v, span)
	if window == nil || window.Truncated && len(window.Entries) < span.Limit {
		return s.activity(ctx, v.all(), span)
	}
	bottom, pulled := "", slices.Clone(v.channels)
	if len(window.Entries) == span.Limit {
		bottom = window.Entries[span.Limit-1].Position
	}
	for account, position := range unpushed {
		if position > bottom {
			pulled = append(pulled, account)
		}
	}
	if len(pulled) == 0 {
		return window.Entries, nil
	}
	entries, err := s.activity(ctx, pulled, span)
	merged := merge(window.Entries, entries)
	return merged[:min(len(merged), span.Limit)], err
}

// window reads a span of the viewer's timeline. It returns nil if timelines cannot be had.
func (s *Service) window(ctx context.Context, v *view, span Span) *Window {
	window, err := s.deps.Timelines.Read(ctx, v.UserID, span.After, span.Limit)
	if err == nil && (window == nil || window.Version != v.version) {
		window, err = s.rebuild(ctx, v, span)
	}
	if err != nil {
		s.deps.Log.WarnContext(ctx, "reading a feed without its timeline", "error", err)
	}
	return window
}

// rebuild makes the viewer's timeline afresh, and reads the span from it.
func (s *Service) rebuild(ctx context.Context, v *view, span Span) (*Window, error) {
	build, length := s.deps.IDs.Key(), s.deps.Settings.TimelineLength
	if err := s.deps.Timelines.Begin(ctx, v.UserID, build); err != nil {
		return nil, err
	}
	entries, err := s.deps.Store.Activity(cache.Bypass(ctx), v.accounts, Span{Limit: length})
	if err != nil {
		return nil, err
	}
	window := Window{Entries: entries, Version: v.version, Truncated: len(entries) == length}
	if err := s.deps.Timelines.Finish(ctx, v.UserID, build, window); err != nil {
		return nil, err
	}
	return window.Below(span.After, span.Limit), nil
}

// Below returns a copy with up to limit entries below the position after, or from the top if that is empty.
func (w Window) Below(after string, limit int) *Window {
	start := 0
	if after != "" {
		start = sort.Search(len(w.Entries), func(i int) bool { return w.Entries[i].Position < after })
	}
	w.Entries = slices.Clone(w.Entries[start:min(start+limit, len(w.Entries))])
	return &w
}

// Dropper is the part of Timelines that erases.
type Dropper interface {
	// Drop forgets the readers' timelines.
	Drop(ctx context.Context, readers []id.ID) error
}
