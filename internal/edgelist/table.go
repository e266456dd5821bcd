package edgelist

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
