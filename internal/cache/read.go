package cache

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"tidings/internal/id"
)

// longestID keeps IDs that callers made up from taking much room.
const longestID = 100

// shelf is one kind of value in the local layer.
type shelf struct {
	cache    *Cache
	kind     id.Kind
	stamp    stamp
	lifetime time.Duration
}

// fetcher looks past the local layer, and tells how many it found without a store.
type fetcher func(ctx context.Context, epoch string, ids []id.ID) (found map[Key]held, shared int, err error)

// reading is one batch on its way through a shelf.
type reading struct {
	shelf
	lease  *slot         // What this reader puts under each key that it is the first to miss.
	leased []id.ID       // Those keys.
	awaits map[int]*load // By position, where each missing value will come from.
}

// read returns the value of each ID, or the zero value. Readers that miss a key together make one trip for it.
func read[V any](ctx context.Context, s shelf, fetch fetcher, ids []id.ID, tally func(kind id.Kind, local, shared, missed int)) ([]V, error) {
	r, values := reading{shelf: s}, make([]V, len(ids))
	for i, entity := range ids {
		values[i], _ = r.take(i, entity).(V)
	}
	shared, err := r.fill(ctx, fetch)
	if tally != nil {
		tally(s.kind, len(ids)-len(r.leased), shared, len(r.leased)-shared)
	}
	if err != nil || len(r.awaits) == 0 {
		return values, err
	}
	awaited, err := r.await(ctx, fetch, ids)
	for i, value := range awaited {
		values[i], _ = value.(V)
	}
	return values, err
}

// take returns an entity's copy, or notes who will load it.
func (r *reading) take(position int, entity id.ID) any {
	if entity == "" {
		return nil
	}
	lease := func() *slot {
		if r.lease == nil {
			r.lease = &slot{stamp: r.stamp, lifetime: cmp.Or(r.lifetime, defaultLifetime), load: &load{done: make(chan struct{})}}
		}
		r.leased = append(r.leased, entity)
		return r.lease
	}
	var taken *slot
	if len(entity) > longestID {
		taken = lease()
	} else if taken = r.cache.local.take(Key{r.kind, entity}, r.stamp, lease); taken.load == nil {
		return taken.value
	}
	if r.awaits == nil {
		r.awaits = map[int]*load{}
	}
	r.awaits[position] = taken.load
	return nil
}

// fill loads what this reader has leased. It does so before it waits for another, so no two wait for each other.
func (r *reading) fill(ctx context.Context, fetch fetcher) (shared int, err error) {
	if r.lease == nil {
		return 0, nil
	}
	trip := r.lease.load
	defer func() { // After a panic too.
		for _, entity := range r.leased {
			key := Key{r.kind, entity}
			r.cache.local.settle(key, r.lease, trip.found[key])
		}
		close(trip.done)
	}()
	found, shared, err := fetch(ctx, r.stamp.epoch, r.leased)
	if err == nil {
		trip.found = found
	}
	return shared, err
}

// await returns the missing values by position. Another reader's failure may be its own, such as
// hanging up, so this one then tries for itself.
func (r *reading) await(ctx context.Context, fetch fetcher, ids []id.ID) (map[int]any, error) {
	values, failed := make(map[int]any, len(r.awaits)), map[int]id.ID{}
	for position, trip := range r.awaits {
		select {
		case <-trip.done:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		if values[position] = trip.found[Key{r.kind, ids[position]}].value; trip.found == nil {
			failed[position] = ids[position]
		}
	}
	if len(failed) == 0 {
		return values, nil
	}
	found, _, err := fetch(ctx, r.stamp.epoch, id.Unique(slices.Collect(maps.Values(failed))))
	for position, entity := range failed {
		values[position] = found[Key{r.kind, entity}].value
	}
	return values, err
}
