package cost

import (
	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway/internal/jsontree"
)

// bytesInAnObject is how much of arguments costs as an object does. A subgraph
// reads a field's arguments again for each object that it resolves it on.
const bytesInAnObject = 1000

// A bulk is about how long some arguments are.
type bulk struct {
	bytes     int
	variables []string // once for each use
}

func (b *bulk) add(value *ast.Value) {
	switch {
	case value == nil:
	case value.Kind == ast.Variable:
		b.variables = append(b.variables, value.Raw)
	default:
		b.bytes += 1 + len(value.Raw)
		for _, child := range value.Children {
			b.add(child.Value)
		}
	}
}

func (b bulk) of(lengths map[string]int) int {
	for _, name := range b.variables {
		b.bytes += lengths[name]
	}
	return b.bytes
}

// longVariables returns the length of each variable that is long enough to matter, or nil.
func longVariables(declared ast.VariableDefinitionList, variables *jsontree.Value) (lengths map[string]int) {
	for _, def := range declared {
		var b bulk
		if given := variables.Get(def.Variable); given != nil {
			b.bytes = length(given)
		} else {
			b.add(def.DefaultValue)
		}
		if b.bytes < bytesInAnObject {
			continue
		}
		if lengths == nil {
			lengths = map[string]int{}
		}
		lengths[def.Variable] = b.bytes
	}
	return lengths
}

func length(v *jsontree.Value) int {
	n := 1 + len(v.Raw)
	for child := v.First; child != nil; child = child.Next {
		n += length(child)
	}
	return n
}
