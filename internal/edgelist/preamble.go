package edgelist

import (
	"cmp"
	"slices"
	"strings"

	"tidings/internal/fault"
)

// maxTitles bounds the lines of prose above the first edge. More are data that is not numbers.
const maxTitles = 10

const wantEdge = "want two node numbers, separated by a tab, spaces, a comma or a semicolon"

// preamble is what stands above the first edge: titles, comments and a header.
type preamble struct {
	declared string // The separator of Excel's sep= line.
	titles   []line
	header   header // The likeliest so far.
	suspect  error  // A line that may be a damaged edge. Only a header below it proves it a title.
	sizeLine bool   // The first numbers are a Matrix Market file's dimensions.
}

func (p *preamble) comment(l line) {
	p.sizeLine = p.sizeLine || strings.HasPrefix(l.text, "%MatrixMarket")
	if h := readHeader(l, true); h.named() && !p.header.certain() {
		p.header = h
	}
}

// read returns the file's layout if the line is its first edge, and otherwise notes the line.
func (p *preamble) read(l line) (*layout, error) {
	if separator, found := strings.CutPrefix(strings.ToLower(strings.Trim(l.text, `"`)), "sep="); found && separator != "" {
		p.declared = separator[:1]
		return nil, nil
	}
	if p.sizeLine {
		p.sizeLine = false
		return nil, nil
	}
	for _, separator := range []byte(p.declared + separators) {
		if y := p.fit(l, separator); y != nil {
			if err := cmp.Or(p.suspect, p.header.check(y, l)); err != nil {
				return nil, err
			}
			return y, nil
		}
	}
	return nil, p.title(l)
}

// fit returns the layout in which the line is an edge with this separator, if there is one.
func (p *preamble) fit(l line, separator byte) *layout {
	if strings.IndexByte(l.text, separator) < 0 {
		return nil
	}
	y := &layout{separator: separator, to: 1}
	if all, _ := split(l.text, separator); p.header.describes(len(all)) {
		y.from, y.to, y.headed = p.header.from, p.header.to, true
	}
	cells, _, _ := y.cells(l.text)
	if len(cells) <= max(y.from, y.to) || !numeric(cells[y.from]) || !numeric(cells[y.to]) {
		return nil
	}
	y.widest = len(cells)
	return y
}

func (p *preamble) title(l line) error {
	h := readHeader(l, false)
	switch {
	case p.header.certain() && !h.certain():
		return l.refuse(wantEdge)
	case len(p.titles) == maxTitles:
		return p.noEdges()
	case h.certain():
		p.suspect = nil
	case p.suspect == nil && (halfData(l.text) || h.rowOf(p.header)):
		p.suspect = l.refuse(wantEdge + "; if this is a title, start it with #")
	}
	p.titles, p.header = append(p.titles, l), h
	return nil
}

// halfData reports whether either of a line's first two words starts like a number.
func halfData(row string) bool {
	words := strings.FieldsFunc(row, func(r rune) bool { return padding(r) || strings.ContainsRune(separators, r) })
	return slices.ContainsFunc(words[:min(len(words), 2)], func(word string) bool {
		word = strings.TrimLeft(word, "+-.([{'")
		return word != "" && digits(word[:1])
	})
}

// noEdges explains why no line was taken for an edge.
func (p *preamble) noEdges() error {
	switch {
	case p.suspect != nil:
		return p.suspect
	case len(p.titles) == 0 || p.header.certain():
		return fault.New(fault.BadUserInput, "the file has no edges")
	default:
		return p.titles[0].refuse("no edges start here or just below: " + wantEdge)
	}
}
