package feed

import (
	"context"
	"slices"
	"strings"

	"tidings/internal/auth"
	"tidings/internal/page"
)

// Home is a page of a home feed, newest first.
type Home struct {
	page.Page[*Item]
	LiveCursor string
}

// Home returns the page of the viewer's home feed that follows the request's position: the older
// items next to it or, if newer is set, the newer ones.
func (s *Service) Home(ctx context.Context, viewer auth.Viewer, request page.Request, newer bool) (*Home, error) {
	if err := viewer.Require(); err != nil {
		return nil, err
	}
	// The mark comes first. A change is logged only after its fan-out, so all up to the mark is on the page.
	head, err := s.deps.Changes.Head(ctx)
	if err != nil {
		return nil, err
	}
	r, err := s.reader(ctx, viewer)
	if err != nil {
		return nil, err
	}
	w := &walk{service: s, reader: r, ascending: newer, passed: map[string]bool{}}
	if !newer {
		w.start, w.top = splitPosition(request.After)
	}
	items, err := page.Fill(ctx, viewer.UserID, request, w.entries, w.load)
	if newer {
		items = reversed(items)
	}
	return &Home{Page: items, LiveCursor: head.cursor()}, err
}

// walk is one pass through a home feed. A repost moves its post to the top, which would hide that
// post from a reader who is paging down towards it. So the first page fixes the top, cursors carry
// it beside their position, and reposts above it are ignored.
type walk struct {
	service    *Service
	reader     reader
	ascending  bool
	start, top string
	passed     map[string]bool // The positions of the items that this page has placed.
}

func splitPosition(position string) (key, top string) {
	key, top, _ = strings.Cut(position, "/")
	return key, top
}

func (w *walk) entries(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
	after, _ := splitPosition(queries[0].After)
	if w.ascending {
		entries, err := w.service.deps.Store.Activity(ctx, w.reader.sources(), Span{After: after, Ascending: true, Limit: queries[0].Limit})
		return [][]page.Entry{entries}, err
	}
	entries, err := w.service.older(ctx, w.reader, after, queries[0].Limit)
	if after == "" && len(entries) > 0 {
		w.top = entries[0].Position
	}
	for i := range entries {
		entries[i].Position += "/" + w.top
	}
	return [][]page.Entry{entries}, err
}

// load keeps each post at the one entry where it stands.
func (w *walk) load(ctx context.Context, entries []page.Entry) (map[page.Entry]*Item, error) {
	all, err := w.service.judgeAll(ctx, w.reader.Viewer, page.IDs(entries))
	if err != nil {
		return nil, err
	}
	items, err := w.service.items(ctx, w.reader, all, w.top)
	placed := make(map[page.Entry]*Item, len(items))
	for _, entry := range entries {
		key, _ := splitPosition(entry.Position)
		if item := items[entry.ID]; item != nil && (item.position == key || item.position > key && w.missed(item)) {
			placed[entry], w.passed[item.position] = item, true
		}
	}
	return placed, err
}

// missed reports an item that belongs higher on this page, at a repost that fan-out has yet to
// push. It is shown at its older entry, and not dropped.
func (w *walk) missed(item *Item) bool {
	return !w.ascending && !w.passed[item.position] && (w.start == "" || item.position < w.start)
}

func reversed(p page.Page[*Item]) page.Page[*Item] {
	slices.Reverse(p.Items)
	p.Info = page.Info{
		HasNextPage: p.Info.HasPreviousPage, HasPreviousPage: p.Info.HasNextPage,
		StartCursor: p.Info.EndCursor, EndCursor: p.Info.StartCursor,
	}
	return p
}
