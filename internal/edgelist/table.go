package edgelist

import (
	"slices"
	"strings"
)

// layout is where a file's rows have their nodes. The first edge settles it for all the others.
type layout struct {
	separator byte
	from, to  int
	width     int  // Of the first edge's row.
	headed    bool // A header accounts for the columns.
}

// table reads the lines of a file in order.
type table struct {
	preamble preamble
	layout   *layout // Nil until the first edge.
}

// read returns the edge on a line, if there is one.
func (t *table) read(l line) (edge Edge, found bool, err error) {
	if blank(l.text) {
		return Edge{}, false, nil
	}
	if text, found := comment(l.text); found {
		if t.layout == nil {
			t.preamble.comment(line{l.number, text})
		}
		return Edge{}, false, nil
	}
	if t.layout == nil {
		if t.layout, err = t.preamble.read(l); t.layout == nil {
			return Edge{}, false, err
		}
	}
	edge, err = t.layout.edge(l)
	return edge, err == nil, err
}

func (y *layout) edge(l line) (edge Edge, err error) {
	cells, closed := y.cells(l.text)
	switch {
	case !closed:
		return edge, l.refuse("a quote is not closed, and a cell cannot span lines")
	case len(cells) <= max(y.from, y.to):
		return edge, l.refuse("want node numbers in columns %d and %d, separated as in the first edge", y.from+1, y.to+1)
	case !y.headed && y.ragged(cells):
		return edge, l.refuse("it has %d numbers and the first edge has %d, as in an adjacency list: "+
			"put one edge on each line, or name the columns in a header", len(cells), y.width)
	}
	if edge.From, err = node(cells[y.from]); err == nil {
		edge.To, err = node(cells[y.to])
	}
	if err != nil {
		return edge, l.refuse("%v", err)
	}
	return edge, nil
}

// cells splits a row. Typed files mix tabs and spaces, and align their columns with several.
func (y *layout) cells(row string) (cells []string, closed bool) {
	if y.separator != '\t' && y.separator != ' ' {
		return split(row, y.separator)
	}
	if !strings.Contains(strings.TrimSpace(row), "\t") && (y.width <= 2 || !strings.Contains(row, "\t")) {
		return split(strings.TrimSpace(row), ' ')
	}
	cells, closed = split(row, '\t')
	if y.width <= 2 { // With more columns, an empty cell may be a missing node.
		cells = slices.DeleteFunc(cells, func(cell string) bool { return cell == "" })
	}
	return cells, closed
}

// ragged reports a row of whole numbers whose length an optional weight does not explain.
func (y *layout) ragged(cells []string) bool {
	return max(len(cells)-y.width, y.width-len(cells)) > 1 && !slices.ContainsFunc(cells, func(cell string) bool { return !digits(cell) })
}
