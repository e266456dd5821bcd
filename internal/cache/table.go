package cache

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"time"

	"tidings/internal/id"
)

// Table is one kind of entity, which is kept in both layers: decoded in the process, and as JSON behind it.
type Table[T any] struct {
	Cache *Cache
	Kind  id.Kind
	// Format is the version of T's JSON. Raise it when T changes: a copy in another format is a miss.
	Format int
	// Load returns those of the entities that exist, from their store.
	Load func(context.Context, []id.ID) (map[id.ID]*T, error)
	// Skip, unless it is nil, picks the entities that are not to be kept.
	Skip func(*T) bool
	// Lifetime is that of a copy in the process: a minute unless it is set.
	Lifetime time.Duration
}

// Peek returns each entity, in order, or nil. Whatever their number, it makes at most one look-up in
// the shared layer, one Load and one fill. Readers share the entities, and must not change them.
func (t Table[T]) Peek(ctx context.Context, ids []id.ID) ([]*T, error) {
	if epoch := t.Cache.epoch(ctx, t.Kind, len(ids)); epoch != "" {
		return read[*T](ctx, t.shelf(epoch), t.fetch, ids, t.Cache.OnRead)
	}
	return inOrder(ctx, ids, t.Load)
}

// Get returns those of the entities that exist. The caller may set their fields, but not change what those refer to.
func (t Table[T]) Get(ctx context.Context, ids []id.ID) (map[id.ID]*T, error) {
	entities, err := t.Peek(ctx, ids)
	if err != nil {
		return nil, err
	}
	found, own := make(map[id.ID]*T, len(ids)), make([]T, len(ids))
	for i, entity := range entities {
		if entity != nil {
			own[i] = *entity
			found[ids[i]] = &own[i]
		}
	}
	return found, nil
}

// Created caches an entity that a write has added. Absence is not cached, so there is nothing to
// purge. The write stands whatever happens here, so there is no error.
func (t Table[T]) Created(ctx context.Context, entity id.ID) {
	if epoch := t.Cache.shared.Epoch(); epoch != "" {
		_, _ = read[*T](ctx, t.shelf(epoch), t.fetch, []id.ID{entity}, nil)
	}
}

// Changed replaces the copies of an entity with what its store now holds. Call it after a write that
// failed too, since that may have committed.
func (t Table[T]) Changed(ctx context.Context, entity id.ID) {
	if t.Cache.Purge(ctx, t.Kind, entity) == nil {
		t.Created(ctx, entity)
	}
}

// Erase runs a write that has no event, and after which no copy may stay. It purges before as well
// as after, since the entities cannot be listed again if the process dies in between.
func (t Table[T]) Erase(ctx context.Context, entities []id.ID, write func() error) error {
	if err := t.Cache.Purge(ctx, t.Kind, entities...); err != nil {
		return err
	}
	return errors.Join(write(), t.Cache.Purge(ctx, t.Kind, entities...))
}

func (t Table[T]) shelf(epoch string) shelf {
	return shelf{t.Cache, t.Kind, stamp{epoch, t.Format}, t.Lifetime}
}

func (t Table[T]) fetch(ctx context.Context, epoch string, ids []id.ID) (found map[Key]held, shared int, _ error) {
	stamp := epoch + "." + strconv.Itoa(t.Format)
	keys := Keys(t.Kind, slices.DeleteFunc(slices.Clone(ids), func(entity id.ID) bool { return len(entity) > longestID })...)
	entries, _ := t.Cache.shared.Lookup(ctx, stamp, keys) // A failure leaves them all to the store.
	found, leases := make(map[Key]held, len(ids)), map[Key]string{}
	for _, entry := range entries {
		if value := new(T); entry.Data != nil && json.Unmarshal(entry.Data, value) == nil {
			found[entry.Key] = holding(value, entry.Data)
		} else {
			leases[entry.Key] = entry.Lease
		}
	}
	if shared = len(found); shared == len(ids) {
		return found, shared, nil
	}
	loaded, err := t.Load(ctx, slices.DeleteFunc(slices.Clone(ids), func(entity id.ID) bool { return found[Key{t.Kind, entity}].value != nil }))
	if err != nil {
		return nil, shared, err
	}
	var fills []Entry
	for entity, value := range loaded {
		switch key := (Key{t.Kind, entity}); {
		case value == nil:
		case t.Skip != nil && t.Skip(value):
			found[key] = held{value: value, brief: true}
		default:
			data, _ := json.Marshal(value)
			if found[key] = holding(value, data); leases[key] != "" {
				fills = append(fills, Entry{Key: key, Data: data, Lease: leases[key]})
			}
		}
	}
	if len(fills) > 0 {
		_ = t.Cache.shared.Fill(ctx, stamp, fills) // A failure costs only a later miss.
	}
	return found, shared, nil
}

// holding takes a decoded value to need half as much memory again as its JSON.
func holding[T any](value *T, data []byte) held { return held{value: value, bytes: len(data) * 3 / 2} }
