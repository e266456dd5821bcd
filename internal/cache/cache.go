// Package cache owns copies of entities that are the same for every viewer: first in the process,
// then in a layer that a site's processes share.
//
// Both layers stay right in the same way. A reader that misses takes a lease on the key before it
// looks further, and may fill the key only while that lease stands. A writer commits, and then
// removes whatever the key holds, copy or lease. So a value read before a write is never kept after it.
package cache

import (
	"context"

	"tidings/internal/id"
)

// Shared is the layer behind the process's own.
type Shared interface {
	// Epoch changes whenever a purge may have been lost, which voids all earlier copies. It is empty
	// while purges may be going unheard, and then no copy is used.
	Epoch() string
	// Lookup returns an entry for each key that it can hold: its copy if that bears the stamp, or else a lease.
	Lookup(ctx context.Context, stamp string, keys []string) ([]Entry, error)
	// Fill keeps the data of the entries whose leases still stand.
	Fill(ctx context.Context, stamp string, entries []Entry) error
	// Purge removes the keys, and then has the other processes forget them. If it fails, the epoch ends.
	Purge(ctx context.Context, keys []string) error
	// Listen calls forget with the keys that other processes purge, until stop is called.
	Listen(forget func(keys []string)) (stop func())
}

// Entry is what the shared layer holds under a key.
type Entry struct {
	Key   string
	Data  []byte // Nil on a miss.
	Lease string
}

// Cache holds the copies of every Table.
type Cache struct {
	// OnRead, if it is set before use, is told how many of a reader's entities were in each layer, or in neither.
	OnRead func(kind id.Kind, local, shared, missed int)

	local  local
	shared Shared
	stop   func()
}

// New returns a Cache in front of a shared layer.
func New(shared Shared) *Cache {
	local := newLocal()
	return &Cache{local: local, shared: shared, stop: shared.Listen(local.forget)}
}

// NewLocal returns the Cache of a site that is one process.
func NewLocal() *Cache { return New(alone{}) }

// Purge removes the copies of entities that have changed. Even if it fails, this process serves them
// no more, and the others stop as soon as it reaches them again.
func (c *Cache) Purge(ctx context.Context, kind id.Kind, ids ...id.ID) error {
	keys := make([]string, len(ids))
	for i, entity := range ids {
		keys[i] = key(kind, entity)
	}
	// The process's own go last, or a reader could bring them back from the shared layer.
	defer c.local.forget(keys)
	return c.shared.Purge(context.WithoutCancel(ctx), keys)
}

// Doubt has this process take its next copy of an entity from the store. It is for a reader that has
// learnt of a change by another way, perhaps ahead of the purge.
func (c *Cache) Doubt(kind id.Kind, entity id.ID) { c.local.doubt(key(kind, entity)) }

// Close stops the cache's background work.
func (c *Cache) Close() error {
	c.stop()
	c.local.slots.StopAllGoroutines()
	return nil
}

// key names the kind although IDs carry one, since a caller can ask one table for another's ID.
func key(kind id.Kind, entity id.ID) string { return string(kind) + ":" + string(entity) }

type bypassKey struct{}

// Bypass returns a context whose reads go to the store. It is for work that acts for good on what it
// reads, since a copy can be a second behind another process's write. Writes still update the cache.
func Bypass(ctx context.Context) context.Context { return context.WithValue(ctx, bypassKey{}, true) }

// Allow undoes Bypass, for a read that may be that much behind.
func Allow(ctx context.Context) context.Context { return context.WithValue(ctx, bypassKey{}, nil) }

func bypassed(ctx context.Context) bool { return ctx.Value(bypassKey{}) != nil }

// alone is the Shared of a process that shares nothing.
type alone struct{}

func (alone) Epoch() string                                             { return "only" }
func (alone) Lookup(context.Context, string, []string) ([]Entry, error) { return nil, nil }
func (alone) Fill(context.Context, string, []Entry) error               { return nil }
func (alone) Purge(context.Context, []string) error                     { return nil }
func (alone) Listen(func([]string)) func()                              { return func() {} }
