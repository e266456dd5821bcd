package operation

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"tidings/gateway/internal/wire"
)

// overlap checks that the fields under one response key can be merged. It
// replaces gqlparser's rule, which compares every pair and so spends many
// seconds on one field repeated a few thousand times. Both conditions are
// equivalences, so it is enough to compare each field with the first.
type overlap struct {
	schema  *ast.Schema
	calls   map[*ast.Field]int // equal for fields with the same name and arguments
	callIDs map[string]int
	visited int
}

// checkOverlap needs a document that has passed the other rules.
func checkOverlap(schema *ast.Schema, doc *ast.QueryDocument) error {
	o := overlap{schema: schema, calls: map[*ast.Field]int{}, callIDs: map[string]int{}}
	for _, op := range doc.Operations {
		root := []*ast.Field{{SelectionSet: op.SelectionSet}}
		if err := o.below(root, o.sameCall); err != nil {
			return err
		}
		if err := o.below(root, o.sameShape); err != nil {
			return err
		}
	}
	return nil
}

// below checks each group of fields that the parents select under one key.
func (o *overlap) below(parents []*ast.Field, check func([]*ast.Field) error) error {
	var c collection
	for _, parent := range parents {
		o.collect(&c, parent.SelectionSet)
	}
	if o.visited > 2*maxSelections { // Each is visited for both conditions.
		return tooManySelections()
	}
	for _, key := range c.keys {
		if err := check(c.fields[key]); err != nil {
			return err
		}
	}
	return nil
}

func (o *overlap) collect(c *collection, set ast.SelectionSet) {
	o.visited += len(set)
	for _, selection := range set {
		switch s := selection.(type) {
		case *ast.Field:
			c.add(s)
		case *ast.InlineFragment:
			o.collect(c, s.SelectionSet)
		case *ast.FragmentSpread:
			if c.firstSpread(s) {
				o.collect(c, s.Definition.SelectionSet)
			}
		}
	}
}

// sameCall holds among fields that can apply to one object: those on the same
// object type, together with all those on abstract types.
func (o *overlap) sameCall(fields []*ast.Field) error {
	var objects []*ast.Definition
	for _, f := range fields {
		if on := f.ObjectDefinition; on.Kind == ast.Object && !slices.Contains(objects, on) {
			objects = append(objects, on)
		}
	}
	if len(objects) == 0 {
		objects = append(objects, nil)
	}
	for _, object := range objects {
		group := slices.DeleteFunc(slices.Clone(fields), func(f *ast.Field) bool {
			return f.ObjectDefinition != object && f.ObjectDefinition.Kind == ast.Object
		})
		for _, f := range group[1:] {
			if o.call(f) != o.call(group[0]) {
				return conflict(group[0], f, "they differ in name or arguments")
			}
		}
		if err := o.below(group, o.sameCall); err != nil {
			return err
		}
	}
	return nil
}

// sameShape holds among all fields, whatever they apply to.
func (o *overlap) sameShape(fields []*ast.Field) error {
	for _, f := range fields[1:] {
		if a, b := typeOf(fields[0]), typeOf(f); !o.alike(a, b) {
			return conflict(fields[0], f, fmt.Sprintf("they return %s and %s", a, b))
		}
	}
	return o.below(fields, o.sameShape)
}

func typeOf(f *ast.Field) *ast.Type {
	if f.Name == "__typename" { // gqlparser takes it to be nullable.
		return ast.NonNullNamedType("String", nil)
	}
	return f.Definition.Type
}

func (o *overlap) alike(a, b *ast.Type) bool {
	switch {
	case a.NonNull != b.NonNull || (a.Elem == nil) != (b.Elem == nil):
		return false
	case a.Elem != nil:
		return o.alike(a.Elem, b.Elem)
	default:
		return a.NamedType == b.NamedType || o.schema.Types[a.NamedType].IsCompositeType() && o.schema.Types[b.NamedType].IsCompositeType()
	}
}

func (o *overlap) call(f *ast.Field) int {
	if o.calls[f] == 0 {
		arguments := &ast.Value{Kind: ast.ObjectValue}
		for _, arg := range f.Arguments {
			arguments.Children = append(arguments.Children, &ast.ChildValue{Name: arg.Name, Value: arg.Value})
		}
		text := f.Name + canonical(arguments)
		if o.callIDs[text] == 0 {
			o.callIDs[text] = len(o.callIDs) + 1
		}
		o.calls[f] = o.callIDs[text]
	}
	return o.calls[f]
}

// canonical prints a value with the members of its objects in order.
func canonical(v *ast.Value) string {
	if len(v.Children) == 0 {
		return v.String()
	}
	parts := make([]string, len(v.Children))
	for i, child := range v.Children {
		parts[i] = child.Name + ":" + canonical(child.Value)
	}
	if v.Kind == ast.ObjectValue {
		slices.Sort(parts)
	}
	return "(" + strings.Join(parts, ",") + ")"
}

func conflict(a, b *ast.Field, reason string) error {
	return located(wire.ValidationFailed, gqlerror.List{{
		Message:   fmt.Sprintf("Fields %q conflict because %s. Give them different aliases to fetch both.", a.Alias, reason),
		Locations: []gqlerror.Location{{Line: a.Position.Line, Column: a.Position.Column}, {Line: b.Position.Line, Column: b.Position.Column}},
	}})
}
