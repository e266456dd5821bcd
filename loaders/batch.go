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

type givenKey struct{}

// Given returns a context in which Entities answers with these objects, a []*V, and loads nothing. Their
// caller has loaded them for the viewer, and wants their fields as of just that version.
func Given(ctx context.Context, objects any) context.Context {
	return context.WithValue(ctx, givenKey{}, objects)
}

// Entities answers a federation entity resolver with one batch. gqlgen matches its answers by
// position, so one that is missing or hidden is nil, never left out.
func Entities[R, V any](ctx context.Context, representations []R, key func(R) id.ID, batch Batch[*V]) ([]*V, error) {
	if given, ok := ctx.Value(givenKey{}).([]*V); ok {
		Together(ctx, given)
		return given, nil
	}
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

// List returns a connection field of parent. read loads that page for parent's whole cohort, and
// the objects on all those pages form a cohort in their turn.
func List[P, V any](
	ctx context.Context, parent *P, key func(*P) id.ID, list page.List, first *int, after *string,
	read func(context.Context, auth.Viewer, []id.ID, page.Request) (map[id.ID]page.Page[*V], error),
) (page.Page[*V], error) {
	request, err := list.Request(first, after)
	if err != nil {
		return page.Page[*V]{}, err
	}
	return Load(ctx, parent, request, key, func(ctx context.Context, owners []id.ID) (map[id.ID]page.Page[*V], error) {
		pages, err := read(ctx, auth.From(ctx), owners, request)
		var objects []*V
		for _, p := range pages {
			objects = append(objects, p.Nodes()...)
		}
		Together(ctx, objects)
		return pages, err
	})
}

// Several is Load for a field that lists objects. Those that batch leaves out are not listed.
func Several[P, V any](ctx context.Context, parent *P, field any, keys func(*P) []id.ID, batch Batch[*V]) ([]*V, error) {
	return LoadFrom(ctx, parent, field, func(ctx context.Context, parents []*P) (func(*P) []*V, error) {
		var all []id.ID
		for _, p := range parents {
			all = append(all, keys(p)...)
		}
		objects, err := Objects(batch)(ctx, id.Unique(all))
		return func(p *P) []*V {
			listed := []*V{}
			for _, key := range keys(p) {
				if object := objects[key]; object != nil {
					listed = append(listed, object)
				}
			}
			return listed
		}, err
	})
}
