package plan

import (
	"slices"

	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway/internal/wire"
	"tidings/gateway/operation"
)

// maxScopes bounds the fetches that @defer adds, since each scope has its own.
const maxScopes = 100

// A scope owns the steps of one @defer, at every site where it applies. They
// travel apart from all others, so that none waits for them. The scope of the
// first payload is nil.
type scope struct {
	outer     *scope
	directive *ast.Directive
}

// within reports whether s is other, or is nested in it.
func (s *scope) within(other *scope) bool {
	return s == other || s != nil && s.outer.within(other)
}

// A postponed fragment is planned after everything around it, and so takes
// only the fields that nothing earlier has asked for.
type postponed struct {
	*operation.Fragment
	at    *site
	outer *scope
	shape *Shape // of the objects that it adds to
}

func (p *planner) postpone(at *site, fragments []*operation.Fragment, shape *Shape) {
	for _, fragment := range fragments {
		p.postponed = append(p.postponed, postponed{fragment, at, p.scope, shape})
	}
}

// catchUp plans the postponed fragments, and those that they postpone in turn.
func (p *planner) catchUp() error {
	defer func() { p.scope = nil }()
	for ; len(p.postponed) > 0; p.postponed = p.postponed[1:] {
		next := p.postponed[0]
		id := scope{next.outer, next.Directive}
		if p.scopes[id] == nil {
			p.scopes[id] = &id
		}
		if len(p.scopes) > maxScopes {
			return wire.Errorf(wire.LimitExceeded, "The operation defers more than %d fragments.", maxScopes)
		}
		if err := p.grow(1); err != nil {
			return err
		}
		p.scope = p.scopes[id]
		part, uses := &Part{Label: next.Label}, new(stepSet)
		var err error
		if part.Shape, err = p.composite(next.at, next.Cases, next.Deferred, uses); err != nil {
			return err
		}
		next.shape.Deferred = append(next.shape.Deferred, part)
		p.parts[part] = *uses
	}
	return nil
}

// borrowing lets the planner add to the steps of enclosing scopes, until the
// function that it returns is called. That is right for keys, and for a field
// that cannot be fetched by itself.
func (p *planner) borrowing() (end func()) {
	before := p.borrows
	p.borrows = p.scope != nil
	return func() { p.borrows = before }
}

// visits returns those visits to a site in which fields may now be selected.
func (p *planner) visits(at *site) []*visit {
	if p.scope == nil {
		return at.allVisits()
	}
	return slices.DeleteFunc(slices.Clone(at.allVisits()), func(v *visit) bool {
		encloses := p.scope.within(v.step.scope) || at.parent != nil && v.step == at.parent.step
		return v.step.scope != p.scope && (!p.borrows || !encloses)
	})
}

// borrowed returns the visit of an enclosing scope that resolves a field, or nil.
func (p *planner) borrowed(at *site, f *operation.Field) *visit {
	defer p.borrowing()()
	return p.nearest(at, f)
}

// doorsApart returns the doors by which a deferred field can have a step of
// its own, without its parent being fetched again. A key has none: it must be
// fetched first anyway.
func (p *planner) doorsApart(at *site, f *operation.Field) []door {
	if p.scope == nil || p.borrows || f.Name == "__typename" {
		return nil
	}
	doors := at.doors(f)
	for _, d := range doors {
		for _, key := range d.node.Keys {
			fields, _ := p.fieldSet(at, key, "") // The search reports a bad one.
			if slices.ContainsFunc(fields, func(k *operation.Field) bool { return k.Name == f.Name }) {
				return nil
			}
		}
	}
	s := p.newSearch()
	return slices.DeleteFunc(doors, func(d door) bool { return !s.startsFetch(at) && s.byKey(at, d, maxHops-1) == nil })
}

// needs returns the fetches of the steps, and all that those wait for.
func needs(steps stepSet, fetches []*Fetch) []int {
	needed := make([]bool, len(fetches))
	for _, s := range steps {
		needed[s.fetch] = true
	}
	var indexes []int
	for i, fetch := range slices.Backward(fetches) {
		if needed[i] {
			indexes = append(indexes, i)
			for _, before := range fetch.After {
				needed[before] = true
			}
		}
	}
	slices.Reverse(indexes)
	return indexes
}
