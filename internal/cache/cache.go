// Package cache owns copies of what stores hold: first in the process, then in a layer that a site's
// processes share.
//
// Both layers stay right in the same way. A reader that misses takes a lease on the key before it
// looks further, and may fill the key only while that lease stands. A writer commits, and then
// removes whatever the key holds, copy or lease. So a value read before a write is never kept after it.
package cache

import (
	"context"
	"strings"

	"tidings/internal/id"
)

// Shared is the layer behind the process's own.
type Shared interface {
	// Epoch changes whenever a purge may have been lost, which voids all earlier copies. It is empty
	// while purges may be going unheard, and then no copy is used.
	Epoch() string
	// Lookup returns an entry for each key that it can hold: its copy if that bears the stamp, or else a lease.
	Lookup(ctx context.Context, stamp string, keys []Key) ([]Entry, error)
	// Fill keeps the data of the entries whose leases still stand.
	Fill(ctx context.Context, stamp string, entries []Entry) error
	// Remove takes the keys out of this layer. If it fails, the epoch ends.
	Remove(ctx context.Context, keys []Key) error
	// Tell has the other processes forget the keys. If it fails, the epoch ends.
	Tell(ctx context.Context, keys []Key) error
	// Listen calls forget with the keys that other processes tell of, until stop is called.
	Listen(forget func(keys []Key)) (stop func())
	// CatchUp returns once this process has heard all that was told before the call, or has no Epoch until it has.
	CatchUp(ctx context.Context) error
}

// Key names the kind although IDs carry one, since a caller can ask one table for another's ID.
type Key struct {
	Kind id.Kind
	ID   id.ID
}

// Keys returns the key of each ID that is not empty.
func Keys(kind id.Kind, ids ...id.ID) []Key {
	keys := make([]Key, 0, len(ids))
	for _, entity := range ids {
		if entity != "" {
			keys = append(keys, Key{kind, entity})
		}
	}
	return keys
}

func (k Key) String() string { return string(k.Kind) + ":" + string(k.ID) }

// ParseKey undoes Key.String.
func ParseKey(text string) Key {
	kind, entity, _ := strings.Cut(text, ":")
	return Key{id.Kind(kind), id.ID(entity)}
}

// Entry is what the shared layer holds under a key.
type Entry struct {
	Key   Key
	Data  []byte // Nil on a miss.
	Lease string
}

// Cache holds the copies of every Table, and all Facts.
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

// Limit sets about how many bytes the process keeps.
func (c *Cache) Limit(bytes uint64) { c.local.slots.SetMaximum(bytes) }

// Purge removes a Table's copies of entities that have changed, and has every process forget them.
// Even if it fails, this process serves them no more, and the others stop as soon as it reaches them again.
func (c *Cache) Purge(ctx context.Context, kind id.Kind, ids ...id.ID) error {
	keys := Keys(kind, ids...)
	// Processes forget theirs last, or a reader could bring them back from the shared layer.
	if err := c.shared.Remove(context.WithoutCancel(ctx), keys); err != nil {
		c.local.forget(keys)
		return err
	}
	return c.Forget(ctx, keys...)
}

// Forget is Purge for Facts.
func (c *Cache) Forget(ctx context.Context, keys ...Key) error {
	c.local.forget(keys)
	return c.shared.Tell(context.WithoutCancel(ctx), keys)
}

// CatchUp returns once this process holds no copy that another had purged before the call.
func (c *Cache) CatchUp(ctx context.Context) error { return c.shared.CatchUp(ctx) }

// Close stops the cache's background work.
func (c *Cache) Close() error {
	c.stop()
	c.local.slots.StopAllGoroutines()
	return nil
}

// Usable reports whether a read would use copies now. It is for a reader that has a cheaper way to ask the store.
func (c *Cache) Usable(ctx context.Context) bool { return !Bypassed(ctx) && c.shared.Epoch() != "" }

// epoch is empty for a read of so many values that must go to the store.
func (c *Cache) epoch(ctx context.Context, kind id.Kind, values int) string {
	if Bypassed(ctx) {
		return ""
	}
	epoch := c.shared.Epoch()
	if epoch == "" && c.OnRead != nil {
		c.OnRead(kind, 0, 0, values)
	}
	return epoch
}

type bypassKey struct{}

// Bypass returns a context whose reads go to the store. It is for work that acts for good on what it
// reads, since a copy can be a second behind another process's write. Writes still update the cache.
func Bypass(ctx context.Context) context.Context { return context.WithValue(ctx, bypassKey{}, true) }

// Allow undoes Bypass, for a read that may be that much behind.
func Allow(ctx context.Context) context.Context { return context.WithValue(ctx, bypassKey{}, nil) }

// Bypassed reports whether the context comes from Bypass.
func Bypassed(ctx context.Context) bool { return ctx.Value(bypassKey{}) != nil }

// alone is the Shared of a process that shares nothing.
type alone struct{}

func (alone) Epoch() string                                          { return "only" }
func (alone) Lookup(context.Context, string, []Key) ([]Entry, error) { return nil, nil }
func (alone) Fill(context.Context, string, []Entry) error            { return nil }
func (alone) Remove(context.Context, []Key) error                    { return nil }
func (alone) Tell(context.Context, []Key) error                      { return nil }
func (alone) Listen(func([]Key)) func()                              { return func() {} }
func (alone) CatchUp(context.Context) error                          { return nil }
