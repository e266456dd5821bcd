package edgelist

import (
	"cmp"
	"slices"
	"strings"
)

// layout is where a file's rows have their nodes. The first edge settles it for all the others.
type layout struct {
	separator byte
	from, to  int
	headed    bool // A header accounts for the columns.

	// What the rows so far were like, to notice those that only look like edges.
	widest      int
	numbers     int // The width of the first row of nothing but whole numbers.
	gapped      line
	gappedWidth int // Of the narrowest row that had an empty cell where a node belongs.
}

func (y *layout) edge(l line) (edge Edge, err error) {
	cells, gap, closed := y.cells(l.text)
	switch {
	case !closed:
		return edge, l.refuse("a quote is not closed, and a cell cannot span lines")
	case len(cells) <= max(y.from, y.to):
		return edge, l.refuse("want node numbers in columns %d and %d, separated as in the first edge", y.from+1, y.to+1)
	}
	if edge.From, err = node(cells[y.from]); err == nil {
		edge.To, err = node(cells[y.to])
	}
	if err != nil {
		return edge, l.refuse("%v", err)
	}
	return edge, y.compare(l, cells, gap)
}

// cells splits a row. Typed files mix tabs and spaces, and align their columns with several, so
// empty cells between tabs are dropped. gap reports that one of those stood where a node belongs.
func (y *layout) cells(row string) (cells []string, gap, closed bool) {
	separator := y.separator
	if separator == '\t' || separator == ' ' {
		if separator = '\t'; !strings.Contains(strings.TrimSpace(row), "\t") && len(strings.Fields(row)) > 1 {
			row, separator = strings.TrimSpace(row), ' '
		}
	}
	cells, closed = split(row, separator)
	if separator == '\t' && y.from+y.to == 1 && slices.Contains(cells[:min(len(cells), 2)], "") {
		return slices.DeleteFunc(cells, func(cell string) bool { return cell == "" }), true, closed
	}
	return cells, false, closed
}

// compare refuses a row that the others show to mean something else.
func (y *layout) compare(l line, cells []string, gap bool) error {
	y.widest = max(y.widest, len(cells))
	if gap && (y.gappedWidth == 0 || len(cells) < y.gappedWidth) {
		y.gapped, y.gappedWidth = l, len(cells)
	}
	if 0 < y.gappedWidth && y.gappedWidth < y.widest {
		return y.gapped.refuse("a node is missing: the row has an empty cell, and fewer values than others")
	}
	if y.headed || slices.ContainsFunc(cells, func(cell string) bool { return !digits(cell) }) {
		return nil
	}
	// One more or fewer is an optional weight.
	if y.numbers = cmp.Or(y.numbers, len(cells)); max(len(cells)-y.numbers, y.numbers-len(cells)) > 1 {
		return l.refuse("it has %d numbers and an earlier line has %d, as in an adjacency list: "+
			"put one edge on each line, or name the columns in a header", len(cells), y.numbers)
	}
	return nil
}
