package plan

import (
	"slices"

	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway/internal/wire"
	"tidings/gateway/operation"
	"tidings/gateway/supergraph"
)

const maxFields = 10_000

// bytesPerField is about what one planned field costs in memory. A field with
// long arguments counts as several.
const bytesPerField = 256

type planner struct {
	graph     *supergraph.Graph
	op        *operation.Operation
	steps     []*step
	fieldSets map[[2]string][]*operation.Field
	size      int

	scope     *scope // of what is being planned
	borrows   bool
	scopes    map[scope]*scope
	postponed []postponed
	parts     map[*Part]stepSet
}

// Build plans one variant of an operation.
func Build(graph *supergraph.Graph, op *operation.Operation, variant operation.Variant) (*Plan, error) {
	fields, err := op.Normalise(variant)
	if err != nil {
		return nil, err
	}
	whole, err := planWhole(graph, op, fields)
	if err != nil {
		return nil, err
	}
	first, err := op.Split(variant)
	if err != nil {
		return nil, err
	}
	if first != nil {
		if whole.Split, err = newPlanner(graph, op).plan(first.Cases[op.Root().Name], first.Deferred); err != nil {
			return nil, err
		}
		whole.Bytes += whole.Split.Bytes
		if whole.Split.First == nil { // The fragments were on types that cannot occur.
			whole.Split = nil
		}
	}
	return whole, nil
}

func newPlanner(graph *supergraph.Graph, op *operation.Operation) *planner {
	return &planner{
		graph: graph, op: op, fieldSets: map[[2]string][]*operation.Field{},
		scopes: map[scope]*scope{}, parts: map[*Part]stepSet{},
	}
}

func (p *planner) plan(fields []*operation.Field, deferred []*operation.Fragment) (*Plan, error) {
	var uses stepSet
	var response *Shape
	var err error
	if p.op.Operation == ast.Mutation {
		response, err = p.serially(fields, &uses)
	} else {
		response, err = p.fromRoot(p.root(newKeys()), fields, deferred, &uses)
	}
	if err != nil {
		return nil, err
	}
	plan := &Plan{Fetches: p.fetches(), Response: response, Variables: p.op.VariableDefinitions, Bytes: p.size * bytesPerField}
	if len(p.parts) > 0 {
		plan.First = &Part{Shape: response}
		p.parts[plan.First] = uses
	}
	for part, steps := range p.parts {
		part.Needs = needs(steps, plan.Fetches)
	}
	return plan, nil
}

func (p *planner) fromRoot(root *site, fields []*operation.Field, deferred []*operation.Fragment, uses *stepSet) (*Shape, error) {
	shape, err := p.composite(root, map[string][]*operation.Field{root.def.Name: fields}, deferred, uses)
	if err != nil {
		return nil, err
	}
	return shape, p.catchUp()
}

func (p *planner) root(keys keys) *site {
	return &site{graph: p.graph, def: p.graph.Full.Types[p.op.Root().Name], keys: keys}
}

// serially makes each mutation field wait for every step of the one before,
// deferred or not, so that none of its fields shows a later one's effect.
func (p *planner) serially(fields []*operation.Field, uses *stepSet) (*Shape, error) {
	response, keys := &Shape{Type: p.op.Root().Name}, newKeys()
	var previous *Shape
	var after stepSet
	for i := range fields {
		root, first := p.root(keys), len(p.steps)
		root.after = after
		shape, err := p.fromRoot(root, fields[i:i+1], nil, uses)
		if err != nil {
			return nil, err
		}
		response.Fields = append(response.Fields, shape.Fields...)
		if len(p.steps) > first {
			p.steps[first].previous = previous
			previous, after = shape, slices.Clone(p.steps[first:])
		}
	}
	return response, nil
}

// composite plans a value's selection, and postpones what it defers.
func (p *planner) composite(at *site, cases map[string][]*operation.Field, deferred []*operation.Fragment, uses *stepSet) (shape *Shape, err error) {
	if at.def.IsAbstractType() {
		shape, err = p.abstract(at, cases, uses)
	} else {
		shape, err = p.object(at, cases[at.def.Name], uses)
	}
	p.postpone(at, deferred, shape)
	return shape, err
}

// object plans fields at a site, and adds the steps that bring them to uses.
func (p *planner) object(at *site, fields []*operation.Field, uses *stepSet) (*Shape, error) {
	shape := &Shape{Type: at.def.Name, Fields: make([]Field, len(fields))}
	// Fields with a choice of subgraphs go last, to join a step that others forced.
	for _, last := range []bool{false, true} {
		for i, f := range fields {
			if shape.Fields[i].Name != "" || !last && p.nearest(at, f) == nil && len(at.doors(f)) > 1 {
				continue
			}
			var err error
			if shape.Fields[i], err = p.field(at, f, uses); err != nil {
				return nil, err
			}
		}
	}
	return shape, nil
}

func (p *planner) field(at *site, f *operation.Field, uses *stepSet) (Field, error) {
	if err := p.grow(1 + len(call(f))/bytesPerField); err != nil {
		return Field{}, err
	}
	out := Field{Name: f.Alias, Type: f.Type}
	switch f.Name {
	case "__typename":
		return out, nil
	case "__schema", "__type":
		out.Source = p.introspect(at, f)
		uses.add(at.introspection)
		return out, nil
	}
	s, err := p.route(at, f)
	if err != nil {
		return Field{}, err
	}
	uses.add(s.step)
	out.Source = s.key
	if f.Cases == nil {
		out.Hidden = p.hiddenValues(f.Type.Name())
	} else {
		out.Shape, err = p.composite(s.child, f.Cases, f.Deferred, uses)
	}
	return out, err
}

func (p *planner) grow(fields int) error {
	if p.size += fields; p.size > maxFields {
		return wire.Errorf(wire.LimitExceeded, "The operation expands to more than %d fields.", maxFields)
	}
	return nil
}

func (p *planner) introspect(at *site, f *operation.Field) (key string) {
	aliased := *f
	aliased.Alias = at.keys.claim(f.Alias, "")
	if at.introspection == nil {
		at.introspection = p.newStep(at, "", at.origin())
	}
	at.introspection.introspection = append(at.introspection.introspection, &aliased)
	return aliased.Alias
}

func (p *planner) hiddenValues(typeName string) []string {
	var hidden []string
	if public := p.graph.Public.Types[typeName]; public != nil && public.Kind == ast.Enum {
		for _, value := range p.graph.Full.Types[typeName].EnumValues {
			if public.EnumValues.ForName(value.Name) == nil {
				hidden = append(hidden, value.Name)
			}
		}
	}
	return hidden
}
