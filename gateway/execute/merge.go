package execute

import (
	"tidings/gateway/internal/jsontree"
	"tidings/gateway/internal/wire"
)

// finish merges a call's answer into the tree.
func (r *run) finish(c *call) {
	r.progress[c.index] = finished
	if r.held += c.bytes; r.exceeded() != nil {
		return
	}
	if len(c.errors) > 0 {
		r.report(c)
		r.lapsed = r.lapsed || c.index > 0 && c.data.IsNull() && c.errors.Has(wire.Unauthenticated)
	}
	for i, batch := range c.fetch.Batches {
		if r.entities = r.entities[:0]; batch.Name == "" {
			r.entities = append(r.entities, entity{value: c.data})
		} else if list := c.data.Get(batch.Name); list.Is(jsontree.Array) {
			for item := list.First; item != nil; item = item.Next {
				r.entities = append(r.entities, entity{value: item})
			}
		}
		r.merge(c.objects[i], r.entities)
	}
}

// An entity is one of an answer, with the number of objects that have yet to get it.
type entity struct {
	value *jsontree.Value
	owed  int
}

// merge gives each entity to its last recipient and copies to the others,
// because later fetches may add different things to each.
func (r *run) merge(recipients []recipient, entities []entity) {
	if len(entities) == 0 {
		return
	}
	for _, to := range recipients {
		entities[to.entity].owed++
	}
	for _, to := range recipients {
		e := &entities[to.entity]
		value := e.value
		if e.owed--; e.owed > 0 && value != nil {
			var size int
			value, size = r.arena.Clone(value)
			if r.copied += size; r.copied > maxCopied {
				return
			}
		}
		to.object.Merge(value)
	}
}
