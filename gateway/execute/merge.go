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
		entities := []*jsontree.Value{c.data}
		if batch.Name != "" {
			entities = elements(c.data.Get(batch.Name))
		}
		r.merge(c.objects[i], entities)
	}
}

// merge gives each entity to its last recipient and copies to the others,
// because later fetches may add different things to each.
func (r *run) merge(recipients []recipient, entities []*jsontree.Value) {
	if len(entities) == 0 {
		return
	}
	remaining := make([]int, len(entities))
	for _, to := range recipients {
		remaining[to.entity]++
	}
	for _, to := range recipients {
		entity := entities[to.entity]
		if remaining[to.entity]--; remaining[to.entity] > 0 && entity != nil {
			if r.copied += entity.Size(); r.copied > maxCopied {
				return
			}
			entity = entity.Clone()
		}
		to.object.Merge(entity)
	}
}

func elements(list *jsontree.Value) []*jsontree.Value {
	if !list.Is(jsontree.Array) {
		return nil
	}
	var items []*jsontree.Value
	for item := list.First; item != nil; item = item.Next {
		items = append(items, item)
	}
	return items
}
