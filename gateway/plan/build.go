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
}

// Build plans one variant of an operation.
func Build(graph *supergraph.Graph, op *operation.Operation, variant operation.Variant) (*Plan, error) {
	fields, err := op.Normalise(variant)
	if err != nil {
		return nil, err
	}
	p := &planner{graph: graph, op: op, fieldSets: map[[2]string][]*operation.Field{}}
	var response *Shape
	if op.Operation == ast.Mutation {
		response, err = p.serially(fields)
	} else {
		response, err = p.object(p.root(newKeys()), fields, new(stepSet))
	}
	if err != nil {
		return nil, err
	}
	return &Plan{Fetches: p.fetches(), Response: response, Variables: op.VariableDefinitions, Bytes: p.size * bytesPerField}, nil
}

func (p *planner) root(keys keys) *site {
	return &site{graph: p.graph, def: p.graph.Full.Types[p.op.Root().Name], keys: keys}
}

// serially makes each mutation field wait for every step of the one before.
func (p *planner) serially(fields []*operation.Field) (*Shape, error) {
	response, keys := &Shape{Type: p.op.Root().Name}, newKeys()
	var previous *Shape
	var after stepSet
	for i := range fields {
		root, first := p.root(keys), len(p.steps)
		root.after = after
		shape, err := p.object(root, fields[i:i+1], new(stepSet))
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

// object plans fields at a site, and adds the steps that bring them to uses.
func (p *planner) object(at *site, fields []*operation.Field, uses *stepSet) (*Shape, error) {
	shape := &Shape{Type: at.def.Name, Fields: make([]Field, len(fields))}
	// Fields with a choice of subgraphs go last, to join a step that others forced.
	for _, last := range []bool{false, true} {
		for i, f := range fields {
			if shape.Fields[i].Name != "" || !last && at.nearest(f) == nil && len(at.doors(f)) > 1 {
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
	if p.size += 1 + len(call(f))/bytesPerField; p.size > maxFields {
		return Field{}, wire.Errorf(wire.LimitExceeded, "The operation expands to more than %d fields.", maxFields)
	}
	out := Field{Name: f.Alias, Type: f.Type}
	switch f.Name {
	case "__typename":
		return out, nil
	case "__schema", "__type":
		out.Source = p.introspect(at, f)
		return out, nil
	}
	s, err := p.route(at, f)
	if err != nil {
		return Field{}, err
	}
	uses.add(s.step)
	out.Source = s.key
	switch {
	case f.Cases == nil:
		out.Hidden = p.hiddenValues(f.Type.Name())
	case s.child.def.IsAbstractType():
		out.Shape, err = p.abstract(s.child, f.Cases, uses)
	default:
		out.Shape, err = p.object(s.child, f.Cases[s.child.def.Name], uses)
	}
	return out, err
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
