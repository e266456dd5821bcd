// Package introspection owns the answers to __schema and __type. To the
// executor it is one more source of GraphQL responses.
package introspection

import (
	"maps"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway/internal/jsontree"
	"tidings/gateway/internal/wire"
	"tidings/gateway/operation"
)

// maxBytes stops aliases from multiplying the schema without end.
const maxBytes = 16 << 20

// Schema answers introspection for one schema.
type Schema struct {
	schema     *ast.Schema
	types      []string
	directives []string
}

// New returns the introspection of a schema.
func New(schema *ast.Schema) *Schema {
	return &Schema{schema, slices.Sorted(maps.Keys(schema.Types)), slices.Sorted(maps.Keys(schema.Directives))}
}

// Respond returns a whole GraphQL response to __schema and __type fields.
func (s *Schema) Respond(fields []*operation.Field, declared ast.VariableDefinitionList, variables *jsontree.Value) ([]byte, error) {
	w := writer{Schema: s, declared: declared, variables: variables, out: []byte(`{"data":`)}
	w.members("", fields, func(f *operation.Field) {
		if f.Name == "__schema" {
			w.schemaObject(f)
		} else {
			w.namedType(f, w.argument(f, "name"))
		}
	})
	if len(w.out) > maxBytes {
		return nil, wire.Errorf(wire.LimitExceeded, "The introspection result is larger than %d MB.", maxBytes>>20)
	}
	return append(w.out, '}'), nil
}

type writer struct {
	*Schema
	declared  ast.VariableDefinitionList
	variables *jsontree.Value
	out       []byte
}

// object writes the value of f. A field for which resolve writes nothing is null.
func (w *writer) object(f *operation.Field, resolve func(*operation.Field)) {
	w.members(f.Type.Name(), f.Cases[f.Type.Name()], resolve)
}

func (w *writer) members(typeName string, fields []*operation.Field, resolve func(*operation.Field)) {
	w.out = append(w.out, '{')
	for _, f := range fields {
		if len(w.out) > maxBytes {
			return
		}
		w.out = jsontree.AppendKey(w.out, f.Alias)
		start := len(w.out)
		if f.Name == "__typename" {
			w.text(typeName)
		} else if resolve(f); len(w.out) == start {
			w.out = append(w.out, "null"...)
		}
	}
	w.out = append(w.out, '}')
}

// list writes the items for which write writes anything.
func list[T any](w *writer, items []T, write func(T)) {
	w.out = append(w.out, '[')
	for _, item := range items {
		before := len(w.out)
		w.out = jsontree.AppendComma(w.out)
		start := len(w.out)
		if write(item); len(w.out) == start {
			w.out = w.out[:before]
		}
	}
	w.out = append(w.out, ']')
}

// text leaves an empty string to be null.
func (w *writer) text(s string) {
	if s != "" {
		w.out = jsontree.AppendString(w.out, s)
	}
}

// argument returns a string's content, or the text of another scalar.
func (w *writer) argument(f *operation.Field, name string) string {
	arg := f.Arguments.ForName(name)
	if arg == nil {
		return ""
	}
	if arg.Value.Kind != ast.Variable {
		return arg.Value.Raw
	}
	switch given, byDefault := w.variables.Get(arg.Value.Raw), w.declared.ForName(arg.Value.Raw).DefaultValue; {
	case given.Is(jsontree.String):
		return given.Text()
	case given != nil:
		return given.Raw
	case byDefault != nil:
		return byDefault.Raw
	}
	return ""
}
