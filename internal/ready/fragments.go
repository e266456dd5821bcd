package ready

import (
	"context"
	"time"
	"unique"

	"github.com/maypok86/otter/v2"

	"tidings/internal/auth"
	"tidings/internal/id"
)

const (
	fragmentBytes    = 32 << 20 // For each subgraph.
	fragmentOverhead = 250
	fragmentLifetime = 5 * time.Minute
)

type fragmentKey struct {
	selection unique.Handle[string]
	entity    id.ID
	version   int64
	class     string
}

func newFragments() *otter.Cache[fragmentKey, []byte] {
	return otter.Must(&otter.Options[fragmentKey, []byte]{
		MaximumWeight:    fragmentBytes,
		Weigher:          func(_ fragmentKey, members []byte) uint32 { return uint32(fragmentOverhead + len(members)) },
		ExpiryCalculator: otter.ExpiryWriting[fragmentKey, []byte](fragmentLifetime),
	})
}

// fragments is ask for fixed fields. Readers that miss a fragment together, as the subscribers of one
// event do, make it once. It is made with no viewer, so it can hold nothing of the one who asked first.
func (q *question[T]) fragments(ctx context.Context, objects []*T) (_ [][]byte, err error) {
	entity, class := q.of.Entity, ""
	if entity.Device != nil {
		if ctx, class, err = entity.Device(ctx); err != nil {
			return nil, err
		}
	}
	members := make([][]byte, len(objects))
	var missing []fragmentKey
	var missed, own []int // Positions.
	for i, object := range objects {
		version, shared := entity.Version(object)
		key := fragmentKey{q.query, entity.ID(object), version, class}
		if !shared {
			own = append(own, i)
		} else if members[i], _ = q.renderer.fragments.GetIfPresent(key); members[i] == nil {
			missing, missed = append(missing, key), append(missed, i)
		}
	}
	q.renderer.count("fragment", len(objects)-len(missed)-len(own), len(missed)+len(own))
	if len(missed)+len(own) == 0 {
		return members, nil
	}
	ctx = auth.With(ctx, auth.Viewer{})
	made, err := q.make(ctx, missing, pick(objects, missed))
	if err != nil {
		return nil, err
	}
	for n, i := range missed {
		members[i] = made[missing[n]]
	}
	if len(own) == 0 {
		return members, nil
	}
	unshared, err := q.ask(ctx, pick(objects, own))
	for n, fragment := range unshared {
		members[own[n]] = fragment
	}
	return members, err
}

// make returns the fragment of each key, from the object in its place or from another reader who is making it.
func (q *question[T]) make(ctx context.Context, keys []fragmentKey, objects []*T) (map[fragmentKey][]byte, error) {
	sources := make(map[fragmentKey]*T, len(keys))
	for i, key := range keys {
		sources[key] = objects[i]
	}
	made, err := q.renderer.fragments.BulkGet(ctx, keys, otter.BulkLoaderFunc[fragmentKey, []byte](
		func(ctx context.Context, keys []fragmentKey) (map[fragmentKey][]byte, error) {
			objects, made := make([]*T, len(keys)), make(map[fragmentKey][]byte, len(keys))
			for i, key := range keys {
				objects[i] = sources[key]
			}
			members, err := q.ask(context.WithoutCancel(ctx), objects) // Others may be waiting, and it reads no store.
			for i, fragment := range members {
				made[keys[i]] = fragment
			}
			return made, err
		}))
	if err == nil && len(made) != len(sources) {
		err = errNoAnswer
	}
	return made, err
}

func pick[T any](objects []*T, positions []int) []*T {
	picked := make([]*T, len(positions))
	for n, i := range positions {
		picked[n] = objects[i]
	}
	return picked
}
