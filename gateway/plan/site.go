package plan

import (
	"slices"

	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway/operation"
	"tidings/gateway/supergraph"
)

// A site is the objects of one type at one place in the tree of data.
type site struct {
	graph  *supergraph.Graph
	def    *ast.Definition
	parent *slot // the field that holds the objects; nil at the root
	base   *site // the abstract site that this one narrows, if any
	keys   keys  // shared with base, since they speak of the same objects

	visits   []*visit
	entering []door // being opened, and so of no use in finding their own keys
	slots    map[string]*slot
	narrowed map[string]*site

	after         stepSet // what a mutation's root waits for
	typedBy       *step   // brings __typename to an abstract site
	introspection *step
}

// A door is a way to have a subgraph look at a site: as one of its nodes, and
// given the fields that a @requires asks for.
type door struct {
	node     *supergraph.Node
	requires string
}

// A visit is a door that a step has come through. More fields can be selected
// there at no cost.
type visit struct {
	door
	step      *step
	selection *selection
	provided  ast.SelectionSet
}

// narrow returns the site of those objects that have the given type.
func (at *site) narrow(typeName string) *site {
	if at.narrowed == nil {
		at.narrowed = map[string]*site{}
	}
	if at.narrowed[typeName] == nil {
		at.narrowed[typeName] = &site{graph: at.graph, def: at.graph.Full.Types[typeName], parent: at.parent, base: at, keys: at.keys}
	}
	return at.narrowed[typeName]
}

// allVisits includes the visits to the base that can be narrowed to this type.
func (at *site) allVisits() []*visit {
	if at.base == nil {
		return at.visits
	}
	var visits []*visit
	for _, v := range at.base.visits {
		switch {
		case !slices.Contains(v.node.Members, at.def.Name):
		case v.node.InterfaceObject || v.node.Type == at.def.Name:
			visits = append(visits, v)
		default:
			node := at.graph.Node(at.def.Name, v.node.Subgraph)
			visits = append(visits, &visit{door{node: node}, v.step, v.selection.on(at.def.Name), v.provided})
		}
	}
	return append(visits, at.visits...)
}

func (p *planner) visitThrough(at *site, d door) *visit {
	for _, v := range p.visits(at) {
		if v.door == d {
			return v
		}
	}
	return nil
}

// nearest returns the earliest visit in which the field can be selected, or nil.
func (p *planner) nearest(at *site, f *operation.Field) *visit {
	var best *visit
	for _, v := range p.visits(at) {
		edge, resolves := v.node.Fields[f.Name]
		_, provided := at.provided(v.provided, f.Name)
		if (provided || resolves && edge.Requires == v.requires) && (best == nil || v.step.depth < best.step.depth) {
			best = v
		}
	}
	return best
}

// doors returns every door behind which the field is resolved.
func (at *site) doors(f *operation.Field) []door {
	var doors []door
	for _, node := range at.graph.Nodes(at.def.Name) {
		if edge, ok := node.Fields[f.Name]; ok {
			doors = append(doors, door{node, edge.Requires})
		}
	}
	return doors
}

// provided looks for a field in a @provides, and returns what is provided below it.
func (at *site) provided(set ast.SelectionSet, name string) (below ast.SelectionSet, found bool) {
	for _, selection := range set {
		switch s := selection.(type) {
		case *ast.Field:
			if s.Name == name {
				below, found = append(below, s.SelectionSet...), true
			}
		case *ast.InlineFragment:
			if operation.Applies(at.graph.Full, s.TypeCondition, at.def) {
				more, ok := at.provided(s.SelectionSet, name)
				below, found = append(below, more...), found || ok
			}
		}
	}
	return below, found
}

// origin returns the steps without which the site's objects cannot be found.
func (at *site) origin() stepSet {
	steps := slices.Clone(at.after)
	if at.parent != nil {
		steps.add(at.parent.step)
	}
	if at.base != nil {
		steps.add(at.base.typedBy)
	}
	return steps
}

func (at *site) target() Target {
	var target Target
	for s := at.parent; s != nil; s = s.site.parent {
		target.Path = append(target.Path, s.key)
	}
	slices.Reverse(target.Path)
	if at.base != nil {
		target.Type = at.def.Name
	}
	return target
}
