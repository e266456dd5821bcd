package loaders

import (
	"context"
	"maps"
	"slices"

	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
)

// Objects wraps a batch so that the objects it loads form a cohort in their turn.
func Objects[V any](batch Batch[*V]) Batch[*V] {
	return func(ctx context.Context, keys []id.ID) (map[id.ID]*V, error) {
		objects, err := batch(ctx, keys)
		Together(ctx, slices.Collect(maps.Values(objects)))
		return objects, err
	}
}

// Pages wraps a batch so that the objects on all the pages it loads form one cohort.
func Pages[V any](batch Batch[page.Page[*V]]) Batch[page.Page[*V]] {
	return func(ctx context.Context, keys []id.ID) (map[id.ID]page.Page[*V], error) {
		pages, err := batch(ctx, keys)
		var objects []*V
		for _, p := range pages {
			objects = append(objects, p.Nodes()...)
		}
		Together(ctx, objects)
		return pages, err
	}
}

// Entities answers a federation entity resolver with one batch. gqlgen matches its answers by
// position, so one that is missing or hidden is nil, never left out.
func Entities[R, V any](ctx context.Context, representations []R, key func(R) id.ID, batch Batch[*V]) ([]*V, error) {
	found, err := Objects(batch)(ctx, id.Each(representations, key))
	if err != nil {
		return nil, err
	}
	entities := make([]*V, len(representations))
	for i, representation := range representations {
		entities[i] = found[key(representation)]
	}
	return entities, nil
}

// One reads a single value with a batch, for a root field.
func One[V any](ctx context.Context, key id.ID, batch Batch[V]) (V, error) {
	found, err := batch(ctx, []id.ID{key})
	return found[key], err
}

// AsViewer binds a service's batch read to the viewer of each call's context.
func AsViewer[V any](read func(context.Context, auth.Viewer, []id.ID) (map[id.ID]V, error)) Batch[V] {
	return func(ctx context.Context, keys []id.ID) (map[id.ID]V, error) {
		return read(ctx, auth.From(ctx), keys)
	}
}

// Paged binds a service's read of several lists to one request, and to the viewer.
func Paged[V any](request page.Request, read func(context.Context, auth.Viewer, []id.ID, page.Request) (map[id.ID]page.Page[V], error)) Batch[page.Page[V]] {
	return func(ctx context.Context, keys []id.ID) (map[id.ID]page.Page[V], error) {
		return read(ctx, auth.From(ctx), keys, request)
	}
}
