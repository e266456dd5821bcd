package plan

import (
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway/operation"
)

// selection is a selection set in a subgraph's query, while it is being built.
type selection struct{ items []item }

// An item is a field under a key or, with no field, a fragment on a type.
type item struct {
	name  string
	field *operation.Field
	below *selection
}

// field selects a field, and returns the selection below it.
func (s *selection) field(key string, f *operation.Field) *selection {
	return s.add(item{name: key, field: f})
}

// on returns the selection that applies to one type.
func (s *selection) on(typeName string) *selection { return s.add(item{name: typeName}) }

func (s *selection) add(it item) *selection {
	for _, have := range s.items {
		if have.name == it.name && (have.field == nil) == (it.field == nil) {
			return have.below
		}
	}
	it.below = &selection{}
	s.items = append(s.items, it)
	return it.below
}

// document is the text of a query, with the client's variables that it uses.
type document struct {
	strings.Builder
	variables []string
}

func (d *document) write(parts ...string) {
	for _, part := range parts {
		d.WriteString(part)
	}
}

func (d *document) selection(s *selection) {
	d.write("{")
	start := d.Len()
	for _, it := range s.items {
		switch {
		case it.field != nil:
			d.field(it)
		case len(it.below.items) > 0:
			d.write(" ... on ", it.name, " ")
			d.selection(it.below)
		}
	}
	if d.Len() == start {
		d.write(" __typename") // GraphQL has no empty selection.
	}
	d.write(" }")
}

func (d *document) field(it item) {
	if it.name != it.field.Name {
		d.write(" ", it.name, ":")
	}
	d.write(" ", call(it.field))
	for _, arg := range it.field.Arguments {
		d.useVariables(arg.Value)
	}
	if it.field.Cases != nil {
		d.write(" ")
		d.selection(it.below)
	}
}

func (d *document) useVariables(value *ast.Value) {
	if value.Kind == ast.Variable && !slices.Contains(d.variables, value.Raw) {
		d.variables = append(d.variables, value.Raw)
	}
	for _, child := range value.Children {
		d.useVariables(child.Value)
	}
}

// call prints a field's name and arguments.
func call(f *operation.Field) string {
	if len(f.Arguments) == 0 {
		return f.Name
	}
	args := make([]string, len(f.Arguments))
	for i, arg := range f.Arguments {
		args[i] = arg.Name + ": " + arg.Value.String()
	}
	return f.Name + "(" + strings.Join(args, ", ") + ")"
}
