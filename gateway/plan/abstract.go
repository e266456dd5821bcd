package plan

import (
	"slices"

	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway/operation"
	"tidings/gateway/supergraph"
)

// abstract plans an interface or a union, for the types that the subgraph
// which returned it can give. What they all select alike is asked once, on the
// interface; the rest is planned type by type.
func (p *planner) abstract(at *site, cases map[string][]*operation.Field, uses *stepSet) (*Shape, error) {
	if fields, unimplemented := cases[at.def.Name]; unimplemented {
		return p.object(at, fields, uses)
	}
	origin := at.visits[0]
	members := slices.DeleteFunc(slices.Clone(origin.node.Members), func(name string) bool {
		_, public := cases[name]
		return !public
	})
	shared := p.sharedFields(origin.node, members, cases)
	allShared := len(members) > 0 && !slices.ContainsFunc(members, func(name string) bool { return len(cases[name]) > len(shared) })

	// An interface object does not know its type, so asking costs a fetch.
	typeless := origin.node.InterfaceObject && allShared
	if !typeless {
		typename, err := p.route(at, &operation.Field{Alias: "__typename", Name: "__typename", Type: ast.NonNullNamedType("String", nil)})
		if err != nil {
			return nil, err
		}
		uses.add(typename.step)
		at.typedBy = typename.step
	}
	for _, f := range shared {
		if s := at.slot(f); s.step == nil {
			s.selectIn(origin)
		}
	}
	common, err := p.object(at, shared, uses)
	if err != nil || typeless {
		return common, err
	}

	shape := &Shape{Type: at.def.Name, Cases: map[string]*Shape{}}
	for _, name := range members {
		own := slices.DeleteFunc(slices.Clone(cases[name]), func(f *operation.Field) bool { return slices.Contains(shared, f) })
		member, err := p.object(at.narrow(name), own, uses)
		if err != nil {
			return nil, err
		}
		for i, f := range cases[name] {
			if j := slices.Index(shared, f); j >= 0 {
				member.Fields = slices.Insert(member.Fields, i, common.Fields[j])
			}
		}
		shape.Cases[name] = member
	}
	return shape, nil
}

// sharedFields returns the fields that every member selects alike, and that
// the subgraph resolves unaided on the interface and on each of them.
func (p *planner) sharedFields(node *supergraph.Node, members []string, cases map[string][]*operation.Field) []*operation.Field {
	if len(members) == 0 || node.Type == members[0] {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(cases[members[0]]), func(f *operation.Field) bool {
		if f.Name == "__typename" || !resolvesUnaided(node, f) || p.graph.Full.Types[node.Type].Fields.ForName(f.Name).Type.Name() != f.Type.Name() {
			return true
		}
		return slices.ContainsFunc(members, func(name string) bool {
			return !slices.Contains(cases[name], f) || !node.InterfaceObject && !resolvesUnaided(p.graph.Node(name, node.Subgraph), f)
		})
	})
}

func resolvesUnaided(node *supergraph.Node, f *operation.Field) bool {
	if node == nil {
		return false
	}
	edge, ok := node.Fields[f.Name]
	return ok && edge.Requires == ""
}
