package page

import (
	"context"

	"tidings/internal/auth"
	"tidings/internal/id"
)

// A page is read in rounds that double in length, up to these bounds. Together they let a page
// skip some 4,000 hidden entries before it is returned short.
const (
	maxRounds = 8
	maxRead   = 1000
)

// Entry is a stored list's reference to one of its members.
type Entry struct {
	Position string // Unique within its list, and printable ASCII.
	ID       id.ID
}

// Queries asks for the start of each owner's list.
func Queries(owners []id.ID, limit int) []Query {
	queries := make([]Query, len(owners))
	for i, owner := range owners {
		queries[i] = Query{Owner: owner, Limit: limit}
	}
	return queries
}

// IDs returns the members that the entries refer to, without repeats.
func IDs(entries []Entry) []id.ID { return id.Each(entries, func(e Entry) id.ID { return e.ID }) }

// Query asks a store for part of one list, in that list's order.
type Query struct {
	Owner id.ID  // Whose list: the account whose followers, the post whose replies.
	After string // Start past this position; empty for the start.
	Limit int
}

// Source reads several lists of one kind at once, and answers in the order of the queries.
type Source func(ctx context.Context, queries []Query) ([][]Entry, error)

// Load presents entries to a viewer, leaving out those that the viewer may not see.
type Load[T any] func(ctx context.Context, entries []Entry) (map[Entry]T, error)

// ByID makes a Load of a batch read by ID.
func ByID[T any](read func(context.Context, []id.ID) (map[id.ID]T, error)) Load[T] {
	return func(ctx context.Context, entries []Entry) (map[Entry]T, error) {
		found, err := read(ctx, IDs(entries))
		if err != nil {
			return nil, err
		}
		nodes := make(map[Entry]T, len(found))
		for _, entry := range entries {
			if node, ok := found[entry.ID]; ok {
				nodes[entry] = node
			}
		}
		return nodes, nil
	}
}

// For makes a Load of a service's batch read on behalf of a viewer.
func For[T any](viewer auth.Viewer, read func(context.Context, auth.Viewer, []id.ID) (map[id.ID]T, error)) Load[T] {
	return ByID(func(ctx context.Context, ids []id.ID) (map[id.ID]T, error) { return read(ctx, viewer, ids) })
}

// Fill returns the requested page of one owner's list.
func Fill[T any](ctx context.Context, owner id.ID, request Request, source Source, load Load[T]) (Page[T], error) {
	pages, err := FillEach(ctx, []id.ID{owner}, request, source, load)
	return pages[owner], err
}

// FillEach returns the requested page of each owner's list, reading on past hidden entries. A
// round calls source and load once, however many owners there are.
func FillEach[T any](ctx context.Context, owners []id.ID, request Request, source Source, load Load[T]) (map[id.ID]Page[T], error) {
	walks := make([]*walk[T], len(owners))
	for i, owner := range owners {
		walks[i] = &walk[T]{owner: owner, request: request, position: request.After}
	}
	open := walks
	// Reading a little more than a page usually absorbs hidden entries without a second round.
	limit := request.Size + request.Size/4 + 2
	for round := 0; round < maxRounds && len(open) > 0; round++ {
		var err error
		if open, err = advance(ctx, open, limit, source, load); err != nil {
			return nil, err
		}
		limit = min(max(2*limit, MaxSize), maxRead)
	}
	pages := make(map[id.ID]Page[T], len(walks))
	for _, w := range walks {
		pages[w.owner] = w.page()
	}
	return pages, nil
}

// advance runs one round, and returns the walks that need another.
func advance[T any](ctx context.Context, walks []*walk[T], limit int, source Source, load Load[T]) ([]*walk[T], error) {
	queries := make([]Query, len(walks))
	for i, w := range walks {
		queries[i] = Query{Owner: w.owner, After: w.position, Limit: limit}
	}
	lists, err := source(ctx, queries)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for _, list := range lists {
		entries = append(entries, list...)
	}
	var nodes map[Entry]T
	if len(entries) > 0 {
		if nodes, err = load(ctx, entries); err != nil {
			return nil, err
		}
	}
	var open []*walk[T]
	for i, w := range walks {
		w.take(lists[i], nodes, len(lists[i]) < limit)
		if !w.overflowed && !w.exhausted {
			open = append(open, w)
		}
	}
	return open, nil
}

// walk is the progress through one list.
type walk[T any] struct {
	owner      id.ID
	request    Request
	position   string
	items      []Item[T]
	overflowed bool // A visible entry lies beyond the full page.
	exhausted  bool
}

func (w *walk[T]) take(entries []Entry, nodes map[Entry]T, last bool) {
	for _, entry := range entries {
		if node, visible := nodes[entry]; visible {
			if len(w.items) == w.request.Size {
				w.overflowed = true
				return
			}
			w.items = append(w.items, Item[T]{Cursor: w.request.List.Cursor(entry.Position), Node: node})
		}
		w.position = entry.Position
	}
	w.exhausted = last
}

func (w *walk[T]) page() Page[T] {
	info := Info{HasNextPage: !w.exhausted, HasPreviousPage: w.request.After != ""}
	if n := len(w.items); n > 0 {
		info.StartCursor, info.EndCursor = new(w.items[0].Cursor), new(w.items[n-1].Cursor)
	}
	if !w.overflowed && !w.exhausted {
		// Out of rounds: the next page starts past the hidden entries already read.
		info.EndCursor = new(w.request.List.Cursor(w.position))
	}
	return Page[T]{Items: w.items, Info: info}
}
