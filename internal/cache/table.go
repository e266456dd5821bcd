package cache

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"

	"tidings/internal/id"
)

// longestID keeps IDs that callers made up from taking much room as leases.
const longestID = 64

// Table is one kind of entity in a Cache. Copies are kept as JSON, so each reader gets its own value.
type Table[T any] struct {
	Cache *Cache
	Kind  id.Kind
	// Format is the version of T's JSON. Raise it when T changes: a copy in another format is a miss.
	Format int
	// Load returns those of the entities that exist, from their store.
	Load func(context.Context, []id.ID) (map[id.ID]*T, error)
	// Skip, unless it is nil, picks the entities that are not to be kept.
	Skip func(*T) bool
}

// Get returns those of the entities that exist. Whatever their number, it makes at most one look-up
// in the shared layer, one Load and one fill. Only Load can fail it.
func (t Table[T]) Get(ctx context.Context, ids []id.ID) (map[id.ID]*T, error) {
	if bypassed(ctx) {
		return t.Load(ctx, ids)
	}
	if epoch := t.Cache.shared.Epoch(); epoch != "" {
		return t.read(ctx, epoch, ids, t.Cache.OnRead)
	}
	if t.Cache.OnRead != nil {
		t.Cache.OnRead(t.Kind, 0, 0, len(ids))
	}
	return t.Load(ctx, ids)
}

// Created caches an entity that a write has added. Absence is not cached, so there is nothing to
// purge. The write stands whatever happens here, so there is no error.
func (t Table[T]) Created(ctx context.Context, entity id.ID) {
	if epoch := t.Cache.shared.Epoch(); epoch != "" {
		_, _ = t.read(ctx, epoch, []id.ID{entity}, nil)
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

// miss is an entity that the process has no copy of, with the leases taken on it.
type miss struct {
	id     id.ID
	local  *slot
	shared string
}

// batch is one read on its way through the layers.
type batch[T any] struct {
	Table[T]
	stamp  string
	found  map[id.ID]*T
	misses map[string]*miss // By key.
}

func (t Table[T]) read(ctx context.Context, epoch string, ids []id.ID, tally func(id.Kind, int, int, int)) (map[id.ID]*T, error) {
	b := batch[T]{Table: t, stamp: epoch + "." + strconv.Itoa(t.Format), found: make(map[id.ID]*T, len(ids)), misses: map[string]*miss{}}
	keys := b.fromLocal(ids)
	local := len(b.found)
	if len(keys) > 0 {
		b.fromShared(ctx, keys)
	}
	if tally != nil {
		tally(t.Kind, local, len(b.found)-local, len(b.misses))
	}
	if len(b.misses) > 0 {
		if err := b.fromStore(ctx); err != nil {
			return nil, err
		}
	}
	return b.found, nil
}

// fromLocal returns the keys to ask the shared layer for.
func (b batch[T]) fromLocal(ids []id.ID) (keys []string) {
	for _, entity := range id.Unique(ids) {
		key := key(b.Kind, entity)
		if len(entity) > longestID {
			b.misses[key] = &miss{id: entity}
		} else if held := b.Cache.local.take(key, b.stamp); !b.decode(entity, held.data) {
			b.misses[key] = &miss{id: entity, local: held}
			if !held.doubted {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

func (b batch[T]) fromShared(ctx context.Context, keys []string) {
	entries, _ := b.Cache.shared.Lookup(ctx, b.stamp, keys) // A failure leaves them all to the store.
	for _, entry := range entries {
		m := b.misses[entry.Key]
		if m.shared = entry.Lease; b.decode(m.id, entry.Data) {
			b.Cache.local.fill(entry.Key, m.local, entry.Data)
			delete(b.misses, entry.Key)
		}
	}
}

func (b batch[T]) fromStore(ctx context.Context) error {
	ids := make([]id.ID, 0, len(b.misses))
	for _, m := range b.misses {
		ids = append(ids, m.id)
	}
	loaded, err := b.Load(ctx, ids)
	if err != nil {
		return err
	}
	var fills []Entry
	for key, m := range b.misses {
		value := loaded[m.id]
		if value == nil {
			continue
		}
		b.found[m.id] = value
		if data := b.encode(value); data != nil {
			b.Cache.local.fill(key, m.local, data)
			if m.shared != "" {
				fills = append(fills, Entry{Key: key, Data: data, Lease: m.shared})
			}
		}
	}
	if len(fills) > 0 {
		_ = b.Cache.shared.Fill(ctx, b.stamp, fills) // A failure costs only a later miss.
	}
	return nil
}

// encode returns nil for a value that is not to be kept.
func (b batch[T]) encode(value *T) []byte {
	if b.Skip != nil && b.Skip(value) {
		return nil
	}
	data, _ := json.Marshal(value)
	return data
}

// decode adds a copy to what is found, and reports whether it could.
func (b batch[T]) decode(entity id.ID, data []byte) bool {
	if data == nil {
		return false
	}
	value := new(T)
	if json.Unmarshal(data, value) != nil {
		return false
	}
	b.found[entity] = value
	return true
}
