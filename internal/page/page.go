package page

// Page is a stretch of a list.
type Page[T any] struct {
	Items []Item[T]
	Info  Info
}

// Item is one member of a Page.
type Item[T any] struct {
	Cursor string
	Node   T
}

// Info is Relay's PageInfo.
type Info struct {
	HasNextPage     bool
	HasPreviousPage bool
	StartCursor     *string
	EndCursor       *string
}

// Nodes returns the members of the page without their cursors.
func (p Page[T]) Nodes() []T {
	return Edges(p, func(_ string, node T) T { return node })
}

// Edges presents each member of a page.
func Edges[T, E any](p Page[T], edge func(cursor string, node T) E) []E {
	edges := make([]E, len(p.Items))
	for i, item := range p.Items {
		edges[i] = edge(item.Cursor, item.Node)
	}
	return edges
}
