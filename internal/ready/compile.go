package ready

import (
	"slices"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
)

// Past these, an operation is not one that many clients send all day.
const (
	maxQueryBytes = 16 << 10
	maxParts      = 8
)

// A compiler turns the selections of one operation into shapes.
type compiler struct {
	*Renderer
	operation *graphql.OperationContext
	parts     []part
	delegates bool // Some field is neither written directly nor fixed.
}

// plain reports whether each selection of a document is the same on every run, and is in only one place.
func plain(query string, document *ast.QueryDocument) bool {
	return len(query) <= maxQueryBytes && len(document.Fragments) == 0 && !strings.Contains(query, "@")
}

// compile returns nil for a selection that is better left to gqlgen. An object's members come in three
// runs: those written directly, its fragment, and the rest. A gateway puts them in the client's order.
func compile[T any](c *compiler, t *Type[T], selections ast.SelectionSet) shape[T] {
	var members []shape[T]
	var fixed, rest ast.SelectionSet
	for _, field := range graphql.CollectFields(c.operation, selections, c.namesOf(t.Name)) {
		merged := &ast.Field{Alias: field.Alias, Name: field.Name, Arguments: field.Arguments, SelectionSet: field.Selections}
		switch direct := t.Fields[field.Name]; {
		case field.Name == "__typename":
			members = append(members, member(field.Alias, func(w *writer, _ *T) { w.out.WriteString(`"` + t.Name + `"`) }))
		case direct != nil:
			value := direct(c, field)
			if value == nil {
				return nil
			}
			members = append(members, member(field.Alias, value))
		case t.Entity == nil:
			return nil
		case isFixed(t.Entity.Fixed, "", merged):
			fixed = append(fixed, merged)
		default:
			rest = append(rest, merged)
		}
	}
	if fixed != nil {
		members = append(members, later(c, newQuestion(c, t, fixed).fragments))
	}
	if rest != nil {
		members, c.delegates = append(members, later(c, newQuestion(c, t, rest).ask)), true
	}
	if len(c.parts) > maxParts {
		return nil
	}
	return object(members)
}

// namesOf returns the type conditions that a type meets.
func (c *compiler) namesOf(name string) []string {
	names := []string{name}
	for _, abstract := range c.schema.GetImplements(c.schema.Types[name]) {
		names = append(names, abstract.Name)
	}
	return names
}

func isFixed(paths []string, above string, selection ast.Selection) bool {
	field, ok := selection.(*ast.Field)
	if !ok || len(field.Arguments) > 0 {
		return false
	}
	path := above + field.Name
	return field.Name == "__typename" || slices.Contains(paths, path) &&
		!slices.ContainsFunc(field.SelectionSet, func(below ast.Selection) bool { return !isFixed(paths, path+".", below) })
}

// member needs no escaping, as no GraphQL name does.
func member[T any](name string, value shape[T]) shape[T] {
	key := `"` + name + `":`
	return func(w *writer, object *T) {
		w.out.WriteString(key)
		value(w, object)
	}
}

func object[T any](members []shape[T]) shape[T] {
	return func(w *writer, object *T) {
		if object == nil {
			w.out.WriteString("null")
			return
		}
		w.out.WriteByte('{')
		for i, write := range members {
			if i > 0 {
				w.out.WriteByte(',')
			}
			write(w, object)
		}
		w.out.WriteByte('}')
	}
}
