package plan

import (
	"slices"
	"strconv"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway/operation"
)

// A step is one selection that one subgraph makes at one site. What it waits
// for is fixed when it is made, so steps cannot form a cycle.
type step struct {
	at        *site
	subgraph  string
	after     stepSet
	depth     int // the longest chain of steps before this one
	selection *selection
	scope     *scope
	fetch     int // its index, once the steps are grouped

	entity        *entity // nil for root fields
	introspection []*operation.Field
	previous      *Shape
}

// entity is how a step names its objects to the subgraph.
type entity struct {
	fieldSet       string
	representation *Shape
	keyFields      int
}

type stepSet []*step

func (set *stepSet) add(s *step) {
	if !slices.Contains(*set, s) {
		*set = append(*set, s)
	}
}

func (p *planner) newStep(at *site, subgraph string, after stepSet) *step {
	s := &step{at: at, subgraph: subgraph, after: after, selection: &selection{}, scope: p.scope}
	for _, before := range after {
		s.depth = max(s.depth, before.depth+1)
	}
	p.steps = append(p.steps, s)
	return s
}

// fetches groups the steps into requests. Entity steps of equal depth cannot
// depend on each other, so those of one scope for one subgraph travel together.
func (p *planner) fetches() []*Fetch {
	slices.SortStableFunc(p.steps, func(a, b *step) int { return a.depth - b.depth })
	var groups [][]*step
	for _, s := range p.steps {
		i := slices.IndexFunc(groups, func(group []*step) bool {
			first := group[0]
			return s.entity != nil && first.entity != nil && first.subgraph == s.subgraph && first.depth == s.depth && first.scope == s.scope
		})
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i], s.fetch = append(groups[i], s), i
	}

	fetches := make([]*Fetch, len(groups))
	for i, group := range groups {
		fetch := &Fetch{Subgraph: group[0].subgraph}
		if group[0].entity == nil {
			p.askRoot(fetch, group[0])
		} else {
			p.askEntities(fetch, group)
		}
		for _, s := range group {
			for _, before := range s.after {
				fetch.After = append(fetch.After, before.fetch)
			}
		}
		slices.Sort(fetch.After)
		fetch.After = slices.Compact(fetch.After)
		fetches[i] = fetch
	}
	return fetches
}

func (p *planner) askRoot(fetch *Fetch, s *step) {
	fetch.Batches = []*Batch{{Targets: []Target{s.at.target()}}}
	fetch.Previous, fetch.Introspection = s.previous, s.introspection
	if s.introspection != nil {
		return
	}
	for _, it := range s.selection.items {
		fetch.RootKeys = append(fetch.RootKeys, it.name)
	}
	kind := ast.Query
	if s.at.parent == nil {
		kind = p.op.Operation
	}
	var body document
	body.selection(s.selection)
	fetch.Query, fetch.Variables = p.query(kind, nil, &body), body.variables
}

// askEntities gives each distinct selection an _entities field. Steps that ask
// the same in the same way share one, so an entity is fetched once wherever it
// appears; and no field mixes keys, which gqlgen could not resolve.
func (p *planner) askEntities(fetch *Fetch, steps []*step) {
	var body document
	var parameters []string
	batches := map[[3]string]*Batch{}
	body.write("{")
	for _, s := range steps {
		var text document
		text.selection(s.selection)
		typeName := s.entity.representation.Type
		id := [3]string{typeName, s.entity.fieldSet, text.String()}
		if batches[id] == nil {
			name := "_" + strconv.Itoa(len(batches))
			for p.op.VariableDefinitions.ForName(name) != nil {
				name += "_"
			}
			batches[id] = &Batch{Name: name}
			fetch.Batches = append(fetch.Batches, batches[id])
			parameters = append(parameters, "$"+name+": [_Any!]!")
			body.write(" ", name, ": _entities(representations: $", name, ") { ... on ", typeName, " ")
			body.selection(s.selection)
			body.write(" }")
		}
		target := s.at.target()
		target.Representation, target.KeyFields = s.entity.representation, s.entity.keyFields
		batches[id].Targets = append(batches[id].Targets, target)
	}
	body.write(" }")
	fetch.Query, fetch.Variables = p.query(ast.Query, parameters, &body), body.variables
}

// query declares the variables as the client did, defaults included, so that an
// absent one can be left absent.
func (p *planner) query(kind ast.Operation, parameters []string, body *document) string {
	for _, name := range body.variables {
		def := p.op.VariableDefinitions.ForName(name)
		parameter := "$" + name + ": " + def.Type.String()
		if def.DefaultValue != nil {
			parameter += " = " + def.DefaultValue.String()
		}
		parameters = append(parameters, parameter)
	}
	if len(parameters) == 0 {
		return string(kind) + " " + body.String()
	}
	return string(kind) + "(" + strings.Join(parameters, ", ") + ") " + body.String()
}
