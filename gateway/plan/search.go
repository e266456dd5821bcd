package plan

import (
	"slices"

	"tidings/gateway/operation"
)

// refetchHops is the surcharge for fetching a parent field a second time when
// the object has a key: two subgraphs need not list it in the same order.
const refetchHops = 2

// A way through a door is a jump by key, or the parent field fetched behind
// another door. With neither, the door is open already or is a root.
type way struct {
	key    string
	parent door
}

type attempt struct {
	at      *site
	door    door
	hops    int
	borrows bool
}

// A search finds ways without adding to the plan. Every jump spends a hop,
// which ends the recursion where keys lead in a circle.
type search struct {
	*planner
	known map[attempt]*way
	err   error // a field set that does not fit the schema
}

func (p *planner) newSearch() *search { return &search{planner: p, known: map[attempt]*way{}} }

// way returns a way through the door in at most so many new fetches in a row, or nil.
func (s *search) way(at *site, d door, hops int) *way {
	if hops < 0 || slices.Contains(at.entering, d) {
		return nil
	}
	id := attempt{at, d, hops, s.borrows}
	w, ok := s.known[id]
	if ok {
		return w
	}
	if s.visitThrough(at, d) != nil || hops > 0 && s.startsFetch(at) {
		w = &way{}
	} else if w = s.byKey(at, d, hops); w == nil {
		w = s.byParent(at, d, hops)
	}
	s.known[id] = w
	return w
}

// startsFetch reports whether a new root fetch can serve the site. The query
// type can be asked anywhere; a mutation or subscription must run only once.
func (s *search) startsFetch(at *site) bool {
	return at.def == s.graph.Full.Query || at.parent == nil && len(at.visits) == 0
}

func (s *search) byKey(at *site, d door, hops int) *way {
	if hops == 0 {
		return nil
	}
	defer s.borrowing()()
	for _, key := range d.node.Keys {
		fields, err := s.fieldSet(at, key, d.requires)
		if err != nil {
			s.err = err
		} else if s.reaches(at, fields, hops-1) {
			return &way{key: key}
		}
	}
	return nil
}

func (s *search) byParent(at *site, d door, hops int) *way {
	parent := at.parent
	if parent == nil || d.requires != "" {
		return nil
	}
	if parent.step != nil && len(d.node.Keys) > 0 {
		hops -= refetchHops
	}
	for _, above := range parent.site.doors(parent.field) {
		if s.leadsTo(above, parent.field, at, d) && s.way(parent.site, above, hops) != nil {
			return &way{parent: above}
		}
	}
	return nil
}

// leadsTo reports whether the field, fetched behind one door, arrives at the other.
func (s *search) leadsTo(above door, f *operation.Field, at *site, d door) bool {
	if above.node.Subgraph != d.node.Subgraph {
		return false
	}
	node := s.behind(above, f)
	return node == d.node ||
		node != nil && at.base != nil && d.node.Type == at.def.Name && slices.Contains(node.Members, at.def.Name)
}

// reaches reports whether all the fields, and those below them, can be had.
func (s *search) reaches(at *site, fields []*operation.Field, hops int) bool {
	for _, f := range fields {
		if f.Name == "__typename" {
			continue
		}
		slot := at.slot(f)
		if slot.step == nil && s.nearest(at, f) == nil &&
			!slices.ContainsFunc(at.doors(f), func(d door) bool { return s.way(at, d, hops) != nil }) {
			return false
		}
		if slot.child != nil && !s.reaches(slot.child, f.Cases[slot.child.def.Name], hops) {
			return false
		}
	}
	return true
}
