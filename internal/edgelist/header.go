package edgelist

import (
	"slices"
	"strings"
	"unicode"
)

// The names that say what a column holds, as columnName spells them.
const (
	fromNames  = "source src from follower start origin"
	toNames    = "target tgt dst dest destination to followee followed following follows end"
	otherNames = "index idx row no nr num number unnamed edge weight time timestamp date"
)

// header is a line above the edges, read as the names of their columns.
type header struct {
	line
	names    []string
	from, to int  // The columns so named, or -1.
	prose    bool // It is a comment, or only spaces divide it, so it may be a sentence.
	remark   bool // It is a comment.
	backward bool // Its first two names count down, as in v,u or node2,node1.
}

func readHeader(l line, remark bool) header {
	h := header{line: l, remark: remark}
	for _, separator := range []byte(separators) {
		if h.names, _ = split(l.text, separator); len(h.names) > 1 {
			h.prose = remark || separator == ' '
			break
		}
	}
	if len(h.names) > 1 && h.names[1] != "" {
		last := len(h.names[1]) - 1
		h.backward = h.names[0] == h.names[1][:last]+string(h.names[1][last]+1)
	}
	for i, cell := range h.names {
		h.names[i] = columnName(cell)
	}
	h.from, h.to = slices.IndexFunc(h.names, among(fromNames)), slices.IndexFunc(h.names, among(toNames))
	return h
}

// columnName reduces FromNodeId, from_user and the like to what tells the columns apart.
func columnName(cell string) string {
	name := strings.Join(strings.FieldsFunc(strings.ToLower(cell), func(r rune) bool { return !unicode.IsLetter(r) }), "")
	for _, filler := range []string{"id", "node", "user", "account", "vertex"} {
		if rest := strings.TrimPrefix(strings.TrimSuffix(name, filler), filler); rest != "" {
			name = rest
		}
	}
	return name
}

func among(names string) func(string) bool {
	return func(name string) bool { return slices.Contains(strings.Fields(names), name) }
}

// named reports whether the line names both ends of an edge.
func (h header) named() bool { return len(h.names) > 1 && h.from >= 0 && h.to >= 0 }

// certain reports whether the line is a header whatever follows it.
func (h header) certain() bool { return !h.remark && h.named() && (!h.prose || h.from+h.to == 1) }

// describes reports whether the line says where rows of this width have their nodes.
func (h header) describes(width int) bool {
	return h.named() && (!h.prose || h.from+h.to == 1 || len(h.names) == width)
}

// rowOf reports whether the line has the very columns of one above it, as a row of data would.
func (h header) rowOf(above header) bool {
	return !h.prose && !above.prose && len(h.names) > 1 && len(h.names) == len(above.names)
}

// check refuses a header that casts doubt on a layout without saying what the right one is.
func (h header) check(y *layout, first line) error {
	if h.remark || len(h.names) < 2 {
		return nil
	}
	// R numbers the rows, in quotes, and gives that column no name.
	if len(h.names) == y.widest-1 && strings.HasPrefix(first.text, `"1"`) && !strings.HasSuffix(first.text, `"`) {
		return h.refuse("the rows have one more column than this header, and seem to be numbered: name every column")
	}
	if y.headed || h.prose && len(h.names) != y.widest {
		return nil
	}
	indexed := y.widest > 2 && (h.names[0] == "" || h.names[0] == "id" && h.names[1] != "id")
	if indexed || h.backward || h.from > 0 || h.to == 0 || h.to > 1 || slices.ContainsFunc(h.names[:2], among(otherNames)) {
		return h.refuse("cannot tell which columns hold the nodes: name them source and target")
	}
	y.headed = len(h.names) >= y.widest && !h.prose
	return nil
}
