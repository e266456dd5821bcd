package operation

import (
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/validator"
	"github.com/vektah/gqlparser/v2/validator/core"
)

// Fragment is a selection that is delivered by itself: what one @defer holds at
// one place, or an operation without its deferred fragments.
type Fragment struct {
	// Directive is the @defer, and Label its label, if it has one.
	Directive *ast.Directive
	Label     *string
	// Cases is as in Field. It is empty for a type that the fragment leaves out.
	Cases    map[string][]*Field
	Deferred []*Fragment
}

// A deferral is a deferred fragment of the document, and the types that it holds for.
type deferral struct {
	directive *ast.Directive
	set       ast.SelectionSet
	on        []*ast.Definition
}

// Split is Normalise with the deferred fragments kept apart. It returns nil if
// the variant defers nothing.
func (op *Operation) Split(variant Variant) (*Fragment, error) {
	// An event is whole, but may share its fragments with a query.
	if !op.defers || op.Operation == ast.Subscription {
		return nil, nil
	}
	n := op.normaliser(variant)
	n.splitFrom = 1
	if op.Operation == ast.Mutation { // Its root fields keep their order.
		n.splitFrom = 2
	}
	root := []*ast.Definition{op.Root()}
	first, err := n.fragment(root, root, op.SelectionSet, 1)
	if err != nil || !n.split {
		return nil, err
	}
	return first, nil
}

// fragment normalises a selection that holds for some of a value's types.
func (n *normaliser) fragment(types, on []*ast.Definition, set ast.SelectionSet, depth int) (*Fragment, error) {
	out := &Fragment{Cases: make(map[string][]*Field, len(types))}
	for _, def := range types {
		out.Cases[def.Name] = nil
	}
	var deferrals []deferral
	for _, def := range on {
		c := collection{splits: n.splitFrom > 0 && depth >= n.splitFrom, deferrals: deferrals}
		var err error
		if out.Cases[def.Name], err = n.fields(&c, def, set, depth); err != nil {
			return nil, err
		}
		deferrals = c.deferrals
	}
	for _, d := range deferrals {
		n.visited += len(types) - len(d.on)
		later, err := n.fragment(types, d.on, d.set, depth)
		if err != nil {
			return nil, err
		}
		later.Directive, n.split = d.directive, true
		if value := label(d.directive); value != nil {
			later.Label = &value.Raw
		}
		out.Deferred = append(out.Deferred, later)
	}
	return out, nil
}

// setAside reports whether a fragment is deferred, and then keeps it for later.
func (n *normaliser) setAside(c *collection, on *ast.Definition, directives ast.DirectiveList, set ast.SelectionSet) bool {
	if !c.splits {
		return false
	}
	directive := directives.ForName("defer")
	if directive == nil || n.state(directive) == isFalse {
		return false
	}
	i := slices.IndexFunc(c.deferrals, func(d deferral) bool { return d.directive == directive })
	if i < 0 {
		i, c.deferrals = len(c.deferrals), append(c.deferrals, deferral{directive: directive, set: set})
	}
	if d := &c.deferrals[i]; !slices.Contains(d.on, on) {
		d.on = append(d.on, on)
	}
	return true
}

// labels holds each @defer to a label of its own, written in the document,
// since a client tells the payloads apart by them.
func labels(events *validator.Events, addError validator.AddErrFunc) {
	seen := map[*ast.Directive]bool{} // A fragment is walked once more for each operation that spreads it.
	taken := map[string]bool{}
	events.OnDirective(func(_ *validator.Walker, directive *ast.Directive) {
		value := label(directive)
		if value == nil || seen[directive] {
			return
		}
		seen[directive] = true
		switch {
		case value.Kind == ast.Variable:
			addError(core.Message("The label of @defer must be a string, not a variable."), core.At(value.Position))
		case taken[value.Raw]:
			addError(core.Message("The label %q is on more than one @defer.", value.Raw), core.At(value.Position))
		default:
			taken[value.Raw] = true
		}
	})
}

func label(directive *ast.Directive) *ast.Value {
	if arg := directive.Arguments.ForName("label"); directive.Name == "defer" && arg != nil && arg.Value.Kind != ast.NullValue {
		return arg.Value
	}
	return nil
}
