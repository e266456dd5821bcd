package plan

import (
	"errors"
	"fmt"
	"slices"

	"tidings/gateway/operation"
	"tidings/gateway/supergraph"
)

// maxHops bounds the chain of new fetches that one field may need.
const maxHops = 16

var errUnreachable = errors.New("no subgraph that resolves it can be reached")

// route makes sure that some step selects the field.
func (p *planner) route(at *site, f *operation.Field) (*slot, error) {
	s := at.slot(f)
	if s.step != nil {
		return s, nil
	}
	v, err := p.visitFor(s, f)
	if err != nil {
		return nil, fmt.Errorf("route %s.%s: %w", at.def.Name, f.Name, err)
	}
	if s.step == nil { // A key on the way may have been this very field.
		s.selectIn(v)
	}
	return s, nil
}

// visitFor finds or opens a visit that resolves a field. A deferred field gets
// a step of its scope if it can, and otherwise rides in an earlier one.
func (p *planner) visitFor(s *slot, f *operation.Field) (*visit, error) {
	at := s.site
	if v := p.nearest(at, f); v != nil {
		return v, nil
	}
	doors := at.doors(f)
	if earlier := p.borrowed(at, f); earlier != nil {
		if doors = p.doorsApart(at, f); len(doors) == 0 {
			return earlier, nil
		}
	}
	slices.SortStableFunc(doors, func(a, b door) int { return p.coverage(s, f, b) - p.coverage(s, f, a) })
	v, err := p.enter(at, doors...)
	if errors.Is(err, errUnreachable) && p.scope != nil && !p.borrows {
		defer p.borrowing()()
		return p.enter(at, doors...)
	}
	return v, err
}

// coverage counts the fields under f that need no further hop behind a door.
func (p *planner) coverage(s *slot, f *operation.Field, d door) int {
	n := 0
	for typeName, fields := range f.Cases {
		for _, below := range fields {
			with, provided := s.child.narrow(typeName).provided(d.node.Fields[f.Name].Provides, below.Name)
			if provided || resolvesUnaided(p.graph.Node(typeName, d.node.Subgraph), below) {
				n += 1 + len(with)
			}
		}
	}
	return n
}

// enter opens whichever door takes the fewest hops; of equals, the first.
func (p *planner) enter(at *site, doors ...door) (*visit, error) {
	s := p.newSearch()
	for hops := range maxHops {
		for _, d := range doors {
			if w := s.way(at, d, hops); w != nil {
				return p.open(at, d, w)
			}
		}
	}
	if s.err != nil {
		return nil, s.err
	}
	return nil, errUnreachable
}

func (p *planner) open(at *site, d door, w *way) (*visit, error) {
	if v := p.visitThrough(at, d); v != nil {
		return v, nil
	}
	at.entering = append(at.entering, d)
	defer func() { at.entering = at.entering[:len(at.entering)-1] }()

	if w.parent.node != nil {
		above, err := p.enter(at.parent.site, w.parent)
		if err != nil {
			return nil, err
		}
		at.parent.selectIn(above)
		return p.visitThrough(at, d), nil
	}

	after := at.origin()
	var entity *entity
	if w.key != "" {
		var err error
		if entity, err = p.represent(at, d, w.key, &after); err != nil {
			return nil, err
		}
	}
	next := p.newStep(at, d.node.Subgraph, after)
	next.entity = entity
	v := &visit{door: d, step: next, selection: next.selection}
	at.visits = append(at.visits, v)
	return v, nil
}

// represent plans the key and the required fields, as it would a client's.
func (p *planner) represent(at *site, d door, key string, uses *stepSet) (*entity, error) {
	keyFields, err := p.fieldSet(at, key, "")
	if err != nil {
		return nil, err
	}
	fields, err := p.fieldSet(at, key, d.requires)
	if err != nil {
		return nil, err
	}
	if p.scope != nil {
		end := p.borrowing()
		_, err := p.object(at, keyFields, uses)
		if end(); err != nil {
			return nil, err
		}
	}
	shape, err := p.object(at, fields, uses)
	if err != nil {
		return nil, err
	}
	shape.Type = d.node.Type
	return &entity{fieldSet: key + " " + d.requires, representation: shape, keyFields: len(keyFields)}, nil
}

func (p *planner) fieldSet(at *site, key, requires string) ([]*operation.Field, error) {
	id := [2]string{at.def.Name, key + " " + requires}
	if fields, ok := p.fieldSets[id]; ok {
		return fields, nil
	}
	set, err := supergraph.ParseFieldSet(id[1])
	if err != nil {
		return nil, err
	}
	fields, err := operation.NormaliseFieldSet(p.graph.Full, at.def, set)
	if err != nil {
		return nil, err
	}
	p.fieldSets[id] = fields
	return fields, nil
}
