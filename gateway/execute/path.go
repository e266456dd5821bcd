package execute

import (
	"strconv"

	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway/internal/jsontree"
)

// A segment of a path in the response is a key or, with none, an index. An
// ast.Path would allocate.
type segment struct {
	key   string
	index int
}

func astPath(path []segment) ast.Path {
	var out ast.Path
	for _, at := range path {
		if at.key != "" {
			out = append(out, ast.PathName(at.key))
		} else {
			out = append(out, ast.PathIndex(at.index))
		}
	}
	return out
}

func segments(path ast.Path) []segment {
	out := make([]segment, len(path))
	for i, element := range path {
		switch element := element.(type) {
		case ast.PathName:
			out[i].key = string(element)
		case ast.PathIndex:
			out[i].index = int(element)
		}
	}
	return out
}

// appendPath appends a path as a JSON array.
func appendPath(dst []byte, path []segment) []byte {
	dst = append(dst, '[')
	for _, at := range path {
		if dst = jsontree.AppendComma(dst); at.key != "" {
			dst = jsontree.AppendString(dst, at.key)
		} else {
			dst = strconv.AppendInt(dst, int64(at.index), 10)
		}
	}
	return append(dst, ']')
}

// place returns a path in a form that can key a map.
func place(path []segment) string { return string(appendPath(make([]byte, 0, 64), path)) }
