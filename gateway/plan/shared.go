package plan

import (
	"slices"

	"tidings/gateway/internal/wire"
	"tidings/gateway/operation"
	"tidings/gateway/supergraph"
)

// sources returns the doors that could have resolved a site's field, whichever
// the plan took.
func (p *planner) sources(at *site) []door {
	above := at.parent.site
	doors := above.doors(at.parent.field)
	if len(doors) < 2 {
		return doors
	}
	defer p.borrowing()()
	s := p.newSearch()
	if above.parent == nil || s.startsFetch(above) {
		return doors
	}
	parents := p.sources(above)
	return slices.DeleteFunc(doors, func(d door) bool {
		return !slices.ContainsFunc(parents, func(parent door) bool { return parent.node.Subgraph == d.node.Subgraph }) &&
			s.byKey(above, d, maxHops-1) == nil
	})
}

// behind returns the node of the value that a field has behind a door.
func (p *planner) behind(d door, f *operation.Field) *supergraph.Node {
	return p.graph.Node(d.node.Fields[f.Name].Type.Name(), d.node.Subgraph)
}

// disputed reports whether some subgraph that could have returned a union
// lacks the member. A shared field must have one value in all of them, so it
// cannot rightly have this type, and its fields would come or not by the luck
// of the plan.
func (p *planner) disputed(at *site, member string) bool {
	lacks := func(d door) bool {
		node := p.behind(d, at.parent.field)
		return node != nil && !slices.Contains(node.Members, member)
	}
	return slices.ContainsFunc(at.parent.site.doors(at.parent.field), lacks) && slices.ContainsFunc(p.sources(at), lacks)
}

// withhold returns a shape that has the fields and fetches none of them.
func (p *planner) withhold(at *site, fields []*operation.Field) (*Shape, error) {
	shape := &Shape{Type: at.def.Name}
	for _, f := range fields {
		out := Field{Name: f.Alias, Type: f.Type}
		if f.Name != "__typename" {
			out.Source, out.Withheld = at.keys.claim(f.Alias, ""), true
		}
		shape.Fields = append(shape.Fields, out)
	}
	return shape, p.grow(len(fields))
}

// checkWhole refuses a field of an interface that no one subgraph can give for
// every member, because each returns some member without knowing its key.
// Composition should have refused the supergraph, but looks only at the interface.
func (p *planner) checkWhole(at *site, f *operation.Field) error {
	if !f.OnInterface {
		return nil
	}
	strands := func(d door) bool {
		node := p.behind(d, at.parent.field)
		return node != nil && slices.ContainsFunc(node.Members, func(name string) bool {
			member := p.graph.Node(name, node.Subgraph)
			_, provided := at.narrow(name).provided(d.node.Fields[at.parent.field.Name].Provides, f.Name)
			return member != nil && member.Stranded && !provided && !resolvesUnaided(member, f)
		})
	}
	doors := at.parent.site.doors(at.parent.field)
	if len(doors) == 0 || slices.ContainsFunc(doors, func(d door) bool { return !strands(d) }) {
		return nil
	}
	return wire.Errorf(wire.Internal, "No subgraph can give %s.%s for every type that %s returns, since each has a type whose key is @external.",
		at.def.Name, f.Name, at.parent.field.Name)
}
