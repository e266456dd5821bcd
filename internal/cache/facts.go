package cache

import (
	"context"
	"time"

	"tidings/internal/id"
)

// Facts is one kind of value that is kept only in the process, because it is small or changes often.
// Every ID has one, which is the zero value unless Load says otherwise. Readers share it, and must not change it.
type Facts[V any] struct {
	Cache *Cache
	Kind  id.Kind
	Load  func(context.Context, []id.ID) (map[id.ID]V, error)
	// Lifetime is a minute unless it is set.
	Lifetime time.Duration
	// Bytes, unless it is nil, tells the memory that a value refers to.
	Bytes func(V) int
}

// Get returns the value of each ID, in order, with at most one Load.
func (f Facts[V]) Get(ctx context.Context, ids []id.ID) ([]V, error) {
	if epoch := f.Cache.epoch(ctx, f.Kind, len(ids)); epoch != "" {
		return read[V](ctx, shelf{f.Cache, f.Kind, stamp{epoch: epoch}, f.Lifetime}, f.fetch, ids, f.Cache.OnRead)
	}
	return inOrder(ctx, ids, f.Load)
}

// NonZero is Get for a caller that wants the values by ID, and only those that are not zero.
func NonZero[V comparable](ctx context.Context, f Facts[V], ids []id.ID) (map[id.ID]V, error) {
	values, err := f.Get(ctx, ids)
	if err != nil {
		return nil, err
	}
	var zero V
	found := map[id.ID]V{}
	for i, value := range values {
		if value != zero {
			found[ids[i]] = value
		}
	}
	return found, nil
}

func (f Facts[V]) fetch(ctx context.Context, _ string, ids []id.ID) (map[Key]held, int, error) {
	loaded, err := f.Load(ctx, ids)
	found := make(map[Key]held, len(ids))
	for _, entity := range ids {
		h := held{value: loaded[entity]}
		if f.Bytes != nil {
			h.bytes = f.Bytes(loaded[entity])
		}
		found[Key{f.Kind, entity}] = h
	}
	return found, 0, err
}

func inOrder[V any](ctx context.Context, ids []id.ID, load func(context.Context, []id.ID) (map[id.ID]V, error)) ([]V, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	loaded, err := load(ctx, ids)
	values := make([]V, len(ids))
	for i, entity := range ids {
		values[i] = loaded[entity]
	}
	return values, err
}
