package operation

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway/internal/wire"
)

// Field is one key of the response, with all its occurrences merged. Types
// that select the very same thing share one *Field.
type Field struct {
	Alias     string // the key in the response
	Name      string
	Arguments ast.ArgumentList
	Type      *ast.Type
	// OnInterface is set if any occurrence is written on an abstract type.
	OnInterface bool
	// Cases has what is selected for each object type that the value can
	// have, or for the interface itself if it has none. It is nil for a leaf.
	Cases map[string][]*Field
	// Deferred has the fragments that Split has taken out of Cases.
	Deferred []*Fragment
}

// Root returns the type on which the operation starts.
func (op *Operation) Root() *ast.Definition {
	switch op.Operation {
	case ast.Mutation:
		return op.schema.Mutation
	case ast.Subscription:
		return op.schema.Subscription
	default:
		return op.schema.Query
	}
}

// Normalise returns the root fields as they are for one variant, deferred or not.
func (op *Operation) Normalise(variant Variant) ([]*Field, error) {
	fields, err := op.normaliser(variant).fields(new(collection), op.Root(), op.SelectionSet, 1)
	if err == nil && op.Operation == ast.Subscription && len(fields) != 1 {
		// gqlparser counts neither aliases nor conditions.
		return nil, wire.Errorf(wire.ValidationFailed, "A subscription must select exactly one top level field.")
	}
	return fields, err
}

// NormaliseFieldSet returns the fields of a @key or @requires on the given type.
func NormaliseFieldSet(schema *ast.Schema, on *ast.Definition, set ast.SelectionSet) ([]*Field, error) {
	n := normaliser{schema: schema, merged: map[string]*Field{}}
	return n.fields(new(collection), on, set, 1)
}

type normaliser struct {
	schema     *ast.Schema
	conditions []string
	variant    Variant
	merged     map[string]*Field
	visited    int
	splitFrom  int  // the least depth at which @defer is heeded; 0 for none
	split      bool // something has been deferred
}

func (op *Operation) normaliser(variant Variant) *normaliser {
	return &normaliser{schema: op.schema, conditions: op.conditions, variant: variant, merged: map[string]*Field{}}
}

// collection groups the occurrences of fields by response key, in order.
type collection struct {
	keys      []string
	fields    map[string][]*ast.Field
	fragments map[string]bool
	splits    bool // deferred fragments go to deferrals
	deferrals []deferral
}

func (c *collection) add(f *ast.Field) {
	if c.fields == nil {
		c.fields = map[string][]*ast.Field{}
	}
	if c.fields[f.Alias] == nil {
		c.keys = append(c.keys, f.Alias)
	}
	c.fields[f.Alias] = append(c.fields[f.Alias], f)
}

// firstSpread reports whether a fragment is still to be collected.
func (c *collection) firstSpread(s *ast.FragmentSpread) bool {
	if s.Definition == nil || c.fragments[s.Name] {
		return false
	}
	if c.fragments == nil {
		c.fragments = map[string]bool{}
	}
	c.fragments[s.Name] = true
	return true
}

func (n *normaliser) fields(c *collection, on *ast.Definition, set ast.SelectionSet, depth int) ([]*Field, error) {
	if depth > maxDepth {
		return nil, wire.Errorf(wire.LimitExceeded, "The operation is more than %d fields deep.", maxDepth)
	}
	n.collect(c, on, set)
	if n.visited > maxSelections {
		return nil, tooManySelections()
	}
	if len(c.keys) > maxWidth {
		return nil, wire.Errorf(wire.LimitExceeded, "The operation selects more than %d fields or aliases on one object.", maxWidth)
	}
	fields := make([]*Field, len(c.keys))
	for i, key := range c.keys {
		var err error
		if fields[i], err = n.merge(on, c.fields[key], depth); err != nil {
			return nil, err
		}
	}
	return fields, nil
}

func (n *normaliser) collect(c *collection, on *ast.Definition, set ast.SelectionSet) {
	n.visited += len(set)
	for _, selection := range set {
		switch s := selection.(type) {
		case *ast.Field:
			if n.included(s.Directives) {
				c.add(s)
			}
		case *ast.InlineFragment:
			if n.included(s.Directives) && Applies(n.schema, s.TypeCondition, on) && !n.setAside(c, on, s.Directives, s.SelectionSet) {
				n.collect(c, on, s.SelectionSet)
			}
		case *ast.FragmentSpread:
			if n.included(s.Directives) && s.Definition != nil && Applies(n.schema, s.Definition.TypeCondition, on) &&
				!n.setAside(c, on, s.Directives, s.Definition.SelectionSet) && c.firstSpread(s) {
				n.collect(c, on, s.Definition.SelectionSet)
			}
		}
	}
}

// Applies reports whether a fragment with the type condition holds for a type.
func Applies(schema *ast.Schema, condition string, on *ast.Definition) bool {
	return condition == "" || condition == on.Name ||
		slices.ContainsFunc(schema.GetImplements(on), func(def *ast.Definition) bool { return def.Name == condition })
}

func (n *normaliser) included(directives ast.DirectiveList) bool {
	for _, directive := range directives {
		if state := n.state(directive); directive.Name == "skip" && state == isTrue || directive.Name == "include" && state == isFalse {
			return false
		}
	}
	return true
}

// state returns the state of a directive's condition in this variant.
func (n *normaliser) state(directive *ast.Directive) byte {
	switch value := condition(directive); {
	case value == nil:
		return unknown
	case value.Kind == ast.Variable:
		return n.variant[slices.Index(n.conditions, value.Raw)]
	default:
		return value.Raw[0]
	}
}

// merge makes one Field of its occurrences. Remembering the result keeps
// nested abstract types from multiplying the work.
func (n *normaliser) merge(on *ast.Definition, occurrences []*ast.Field, depth int) (*Field, error) {
	first := occurrences[0]
	fieldType := ast.NonNullNamedType("String", nil)
	if def := on.Fields.ForName(first.Name); def != nil {
		fieldType = def.Type
	} else if first.Name != "__typename" {
		return nil, fmt.Errorf("type %s has no field %s", on.Name, first.Name)
	}
	identity := fmt.Appendf(nil, "%s@%d", fieldType, depth)
	var below ast.SelectionSet
	for _, occurrence := range occurrences {
		identity = strconv.AppendInt(append(identity, ' '), int64(occurrence.Position.Start), 10)
		below = append(below, occurrence.SelectionSet...)
	}
	if field := n.merged[string(identity)]; field != nil {
		return field, nil
	}

	field := &Field{Alias: first.Alias, Name: first.Name, Arguments: first.Arguments, Type: fieldType}
	field.OnInterface = slices.ContainsFunc(occurrences, func(f *ast.Field) bool {
		return f.ObjectDefinition != nil && f.ObjectDefinition.IsAbstractType()
	})
	if def := n.schema.Types[fieldType.Name()]; def.IsCompositeType() {
		members := n.members(def)
		selected, err := n.fragment(members, members, below, depth+1)
		if err != nil {
			return nil, err
		}
		field.Cases, field.Deferred = selected.Cases, selected.Deferred
	}
	n.merged[string(identity)] = field
	return field, nil
}

func (n *normaliser) members(def *ast.Definition) []*ast.Definition {
	objects := slices.DeleteFunc(slices.Clone(n.schema.GetPossibleTypes(def)), (*ast.Definition).IsAbstractType)
	if len(objects) == 0 {
		return []*ast.Definition{def}
	}
	return objects
}
