package feed

import (
	"context"
	"errors"
	"slices"
	"strings"

	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
)

// Cursors is the kind of list that every feed is. Its name is in the cursors that clients hold.
const Cursors page.List = "home"

// Page is a page of a feed, newest first.
type Page struct {
	page.Page[*Item]
	LiveCursor string
	view       *view
}

// Page returns the page of a feed that follows the request's position: the older items next to it
// or, if newer is set, the newer ones. It returns nil if the viewer has no such feed.
func (s *Service) Page(ctx context.Context, viewer auth.Viewer, name Name, request page.Request, newer bool) (*Page, error) {
	// The mark comes first. A change is logged only once reads find it, so all up to the mark is on the page.
	head, err := s.deps.Changes.Head(ctx)
	if err != nil {
		return nil, err
	}
	v, err := s.view(ctx, viewer, name)
	if errors.Is(err, errNoFeed) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	w := s.walk(v)
	if w.ascending = newer; !newer {
		w.start, w.top = splitPosition(request.After)
	}
	items, err := page.Fill(ctx, viewer.UserID, request, w.entries, w.load)
	if err != nil {
		return nil, err
	}
	if newer {
		items = reversed(items)
	} else {
		w.carryTop(items, request.After == "")
	}
	return &Page{Page: items, LiveCursor: head.Cursor(liveCursors), view: v}, s.tally(ctx, v, items.Nodes())
}

// walk is one pass through a feed. A repost moves its post to the top, which would hide that
// post from a reader who is paging down towards it. So the first page fixes the top, cursors carry
// it beside their position, and reposts above it are ignored.
type walk struct {
	service    *Service
	view       *view
	ascending  bool
	start, top string
	placed     map[id.ID]string // Where this page has placed each post.
	last       string           // The last position that it has read.
}

func (s *Service) walk(v *view) *walk {
	return &walk{service: s, view: v, placed: map[id.ID]string{}}
}

func splitPosition(position string) (key, top string) {
	key, top, _ = strings.Cut(position, "/")
	return key, top
}

func (w *walk) entries(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
	after, _ := splitPosition(queries[0].After)
	entries, err := w.service.stretch(ctx, w.view, Span{After: after, Ascending: w.ascending, Limit: queries[0].Limit})
	if !w.ascending && after == "" && len(entries) > 0 {
		w.top = entries[0].Position
	}
	if len(entries) > 0 {
		w.last = entries[len(entries)-1].Position
	}
	return [][]page.Entry{entries}, err
}

// carryTop puts the top in a page's cursors. The first page lowers it to its first item, since the
// entry above that may be a post of which the viewer must not know.
func (w *walk) carryTop(p page.Page[*Item], first bool) {
	cursor := func(position string) string {
		if first {
			w.top, first = position, false
		}
		return Cursors.Cursor(position + "/" + w.top)
	}
	n := len(p.Items)
	// A page that has run out of rounds ends past its last item.
	short := p.Info.EndCursor != nil && (n == 0 || *p.Info.EndCursor != p.Items[n-1].Cursor)
	for i, item := range p.Items {
		p.Items[i].Cursor = cursor(w.placed[item.Node.Post.ID])
	}
	if n > 0 {
		*p.Info.StartCursor, *p.Info.EndCursor = p.Items[0].Cursor, p.Items[n-1].Cursor
	}
	if short {
		*p.Info.EndCursor = cursor(w.last)
	}
}

// load keeps each post at the one entry where it stands.
func (w *walk) load(ctx context.Context, entries []page.Entry) (map[page.Entry]*Item, error) {
	all, err := w.service.judgeAll(ctx, w.view.Viewer, page.IDs(entries))
	if err != nil {
		return nil, err
	}
	items, err := w.service.items(ctx, w.view, all, w.top)
	placed := make(map[page.Entry]*Item, len(items))
	for _, entry := range entries {
		if item := items[entry.ID]; item != nil && w.placed[entry.ID] == "" && (item.position == entry.Position || w.missed(item, entry.Position)) {
			placed[entry], w.placed[entry.ID] = item, entry.Position
		}
	}
	return placed, err
}

// missed reports an item that belongs higher on this page, at a repost that fan-out has yet to
// push. It is shown at its older entry, and not dropped.
func (w *walk) missed(item *Item, key string) bool {
	return !w.ascending && item.position > key && (w.start == "" || item.position < w.start)
}

func reversed(p page.Page[*Item]) page.Page[*Item] {
	slices.Reverse(p.Items)
	p.Info = page.Info{
		HasNextPage: p.Info.HasPreviousPage, HasPreviousPage: p.Info.HasNextPage,
		StartCursor: p.Info.EndCursor, EndCursor: p.Info.StartCursor,
	}
	return p
}
