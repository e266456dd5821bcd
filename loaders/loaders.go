// Package loaders owns the batching of field resolvers. Objects that arrive together, such as a page
// of posts, form a cohort. The first time a field is asked of one of them, it is loaded for them
// all. The keys are known, so nothing waits on a timer, and the number of batches depends only on
// the shape of the operation. All state lives in the context of one response for one viewer.
package loaders

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/graph-gophers/dataloader/v7"

	"tidings/internal/id"
)

type scopeKey struct{}

// scope is the state of one response.
type scope struct {
	mu      sync.Mutex
	pending []func()    // Cohorts are formed only when a field is first loaded, as many responses load none.
	cohorts map[any]any // Each object, a *P, has its *cohort[P].
	asked   map[any]int
}

// With returns a context with empty loaders.
func With(ctx context.Context) context.Context { return context.WithValue(ctx, scopeKey{}, new(scope)) }

// locked returns the context's scope, which the caller must unlock.
func locked(ctx context.Context) *scope {
	s := ctx.Value(scopeKey{}).(*scope)
	s.mu.Lock()
	return s
}

type cohort[P any] struct {
	members []*P
	mu      sync.Mutex
	fields  map[any]any // A dataloader for each field and its arguments.
}

// Together makes a cohort of the objects. Nil and repeated ones are ignored.
func Together[P any](ctx context.Context, objects []*P) {
	s := locked(ctx)
	defer s.mu.Unlock()
	objects = slices.Clone(objects)
	s.pending = append(s.pending, func() { form(s, objects) })
}

func form[P any](s *scope, objects []*P) {
	c := &cohort[P]{fields: map[any]any{}}
	for _, object := range objects {
		if object != nil && s.cohorts[object] == nil {
			s.cohorts[object], c.members = c, append(c.members, object)
		}
	}
}

// cohortOf puts an object that has none in a cohort of its own.
func cohortOf[P any](ctx context.Context, object *P) *cohort[P] {
	s := locked(ctx)
	defer s.mu.Unlock()
	if s.cohorts == nil {
		s.cohorts = map[any]any{}
	}
	for _, form := range s.pending {
		form()
	}
	if s.pending = nil; s.cohorts[object] == nil {
		form(s, []*P{object})
	}
	return s.cohorts[object].(*cohort[P])
}

// Batch loads one field of several objects. It answers by the ID that Load's key function gives
// for each; where it leaves one out, the field is the zero value.
type Batch[V any] func(ctx context.Context, keys []id.ID) (map[id.ID]V, error)

// Load returns a field of parent, which batch loads for parent's whole cohort. field is any
// comparable value that tells this field and its arguments from others.
func Load[P, V any](ctx context.Context, parent *P, field any, key func(*P) id.ID, batch Batch[V]) (V, error) {
	return LoadFrom(ctx, parent, field, func(ctx context.Context, parents []*P) (func(*P) V, error) {
		values, err := batch(ctx, id.Each(parents, key))
		return func(p *P) V { return values[key(p)] }, err
	})
}

// LoadFrom is Load for a field that needs more of its parents than one ID each.
func LoadFrom[P, V any](ctx context.Context, parent *P, field any, batch func(context.Context, []*P) (func(*P) V, error)) (V, error) {
	c := cohortOf(ctx, parent)
	c.mu.Lock()
	loader, started := c.fields[field].(*dataloader.Loader[*P, V])
	if !started {
		loader = start(ctx, c.members, batch)
		c.fields[field] = loader
	}
	c.mu.Unlock()
	return loader.Load(ctx, parent)()
}

// start returns a dataloader that holds exactly the members, so that the last one sets it off.
func start[P, V any](ctx context.Context, members []*P, batch func(context.Context, []*P) (func(*P) V, error)) *dataloader.Loader[*P, V] {
	loader := dataloader.NewBatchedLoader(
		func(ctx context.Context, parents []*P) []*dataloader.Result[V] {
			value, err := batch(ctx, parents)
			results := make([]*dataloader.Result[V], len(parents))
			for i, parent := range parents {
				results[i] = &dataloader.Result[V]{Error: err}
				if err == nil {
					results[i].Data = value(parent)
				}
			}
			return results
		},
		dataloader.WithBatchCapacity[*P, V](len(members)),
		dataloader.WithInputCapacity[*P, V](len(members)),
		dataloader.WithWait[*P, V](time.Hour),
	)
	for _, member := range members {
		loader.Load(ctx, member)
	}
	return loader
}

// Asked counts one more use of something that is too dear to batch, and returns how many the response
// has made. what is any comparable value that names it.
func Asked(ctx context.Context, what any) int {
	s := locked(ctx)
	defer s.mu.Unlock()
	if s.asked == nil {
		s.asked = map[any]int{}
	}
	s.asked[what]++
	return s.asked[what]
}
