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
	shared, err := p.share(at, members, cases)
	if err != nil {
		return nil, err
	}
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
		if s := at.slot(f); s.step == nil && !origin.node.InterfaceObject {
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
		member, err := p.member(at.narrow(name), own, uses)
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

func (p *planner) member(at *site, fields []*operation.Field, uses *stepSet) (*Shape, error) {
	if at.base.def.Kind == ast.Union && p.disputed(at.base, at.def.Name) {
		return p.withhold(at, fields)
	}
	return p.object(at, fields, uses)
}

// share returns the fields that every member selects alike, and that can be
// asked of the interface.
func (p *planner) share(at *site, members []string, cases map[string][]*operation.Field) ([]*operation.Field, error) {
	if len(members) == 0 || at.visits[0].node.Type == members[0] {
		return nil, nil
	}
	var shared []*operation.Field
	for _, f := range cases[members[0]] {
		def := p.graph.Full.Types[at.visits[0].node.Type].Fields.ForName(f.Name)
		if def == nil {
			continue
		}
		alike := !slices.ContainsFunc(members, func(name string) bool { return !slices.Contains(cases[name], f) })
		if alike && def.Type.Name() == f.Type.Name() && p.onInterface(at, members, f) {
			shared = append(shared, f)
		} else if err := p.checkWhole(at, f); err != nil {
			return nil, err
		}
	}
	return shared, nil
}

// onInterface reports whether a field can be had without telling the members apart.
func (p *planner) onInterface(at *site, members []string, f *operation.Field) bool {
	origin := at.visits[0]
	if origin.node.InterfaceObject {
		// One interface object leads to another by their key, with no need of the type.
		s := p.newSearch()
		return resolvesUnaided(origin.node, f) || slices.ContainsFunc(at.doors(f), func(d door) bool {
			return d.node.InterfaceObject && d.requires == "" && s.byKey(at, d, 1) != nil
		})
	}
	early := origin.step.scope != p.scope && at.slot(f).step == nil
	return resolvesUnaided(origin.node, f) && !slices.ContainsFunc(members, func(name string) bool {
		return !resolvesUnaided(p.graph.Node(name, origin.node.Subgraph), f) || early && len(p.doorsApart(at.narrow(name), f)) > 0
	})
}

func resolvesUnaided(node *supergraph.Node, f *operation.Field) bool {
	if node == nil {
		return false
	}
	edge, ok := node.Fields[f.Name]
	return ok && edge.Requires == ""
}
