package ready

import (
	"context"
	"io"

	"github.com/99designs/gqlgen/graphql"
	"github.com/maypok86/otter/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"tidings/internal/cache"
	"tidings/internal/id"
)

const cachedPlans = 256

// Schema is an executable schema, with the places in it that can be written from fragments.
type Schema struct {
	graphql.ExecutableSchema
	Fields   []Place
	Entities []Entities
}

// Place is a field whose value is written here, once its resolver has run.
type Place struct {
	parent, field string
	compile       func(*compiler, ast.SelectionSet) func(*writer, any)
}

// ObjectAt is the Place of a field whose resolver returns a *T.
func ObjectAt[T any](parent, field string, t *Type[T]) Place {
	return place(parent, field, t, func(w *writer, write shape[T], value any) { write(w, value.(*T)) })
}

// ListAt is the Place of a field whose resolver returns a []*T.
func ListAt[T any](parent, field string, t *Type[T]) Place {
	return place(parent, field, t, func(w *writer, write shape[T], value any) { list(w, write, value.([]*T)) })
}

func place[T any](parent, field string, t *Type[T], wrap func(*writer, shape[T], any)) Place {
	return Place{parent, field, func(c *compiler, selections ast.SelectionSet) func(*writer, any) {
		write := compile(c, t, selections)
		if write == nil {
			return nil
		}
		return func(w *writer, value any) { wrap(w, write, value) }
	}}
}

// Execute runs an _entities query whose entity resolver is to return the given objects, a []*T, and returns
// its data. Any error in the response is an error.
type Execute func(ctx context.Context, query string, variables map[string]any, objects any) ([]byte, error)

// Renderer writes what it can of one subgraph's responses. Whenever it cannot, for whatever
// reason, gqlgen does the whole of that work, so errors are all gqlgen's.
type Renderer struct {
	// OnRead is as a cache.Cache's. The kind "fragment" counts fragments, and "ready" the values and fetches
	// that were written here, or that failed and were left to gqlgen.
	OnRead func(kind id.Kind, local, shared, missed int)

	places    []Place
	entities  []Entities
	schema    *ast.Schema
	execute   Execute
	fragments *otter.Cache[fragmentKey, []byte]
	values    *otter.Cache[*ast.Field, *valuePlan] // Nil for what is left to gqlgen, as are the next.
	fetches   *otter.Cache[string, *fetchPlan]
	writers   writers
}

// NewRenderer returns the Renderer of a schema.
func NewRenderer(schema Schema, execute Execute) *Renderer {
	return &Renderer{
		places: schema.Fields, entities: schema.Entities, schema: schema.Schema(), execute: execute, fragments: newFragments(),
		values:  otter.Must(&otter.Options[*ast.Field, *valuePlan]{MaximumSize: cachedPlans}),
		fetches: otter.Must(&otter.Options[string, *fetchPlan]{MaximumSize: cachedPlans}),
	}
}

type valuePlan struct {
	write func(*writer, any)
	parts []part
}

// Writes reports whether the field that is being resolved is one of the places.
func (r *Renderer) Writes(ctx context.Context) bool {
	return r.placeOf(ctx) != nil && !cache.Bypassed(ctx)
}

func (r *Renderer) placeOf(ctx context.Context) *Place {
	field := graphql.GetFieldContext(ctx)
	for i, p := range r.places {
		if p.parent == field.Object && p.field == field.Field.Name {
			return &r.places[i]
		}
	}
	return nil
}

// Value returns the value of a field that it Writes as a graphql.Marshaler, or else as it is.
func (r *Renderer) Value(ctx context.Context, value any) any {
	field := graphql.GetFieldContext(ctx).Field
	if len(field.Selections) != len(field.SelectionSet) {
		return value // It is merged with another.
	}
	plan, known := r.values.GetIfPresent(field.Field)
	if !known {
		c := &compiler{Renderer: r, operation: graphql.GetOperationContext(ctx)}
		if !plain(c.operation.RawQuery, c.operation.Doc) {
			return value
		}
		if write := r.placeOf(ctx).compile(c, field.Selections); write != nil {
			plan = &valuePlan{write, c.parts}
		}
		r.values.Set(field.Field, plan)
	}
	if plan == nil {
		return value
	}
	written, err := r.render(ctx, plan.parts, func(w *writer) error {
		plan.write(w, value)
		return nil
	})
	if err != nil {
		return value
	}
	return graphql.WriterFunc(func(w io.Writer) { _, _ = w.Write(written) })
}

func (r *Renderer) render(ctx context.Context, parts []part, write func(*writer) error) ([]byte, error) {
	written, err := r.writers.render(ctx, parts, write)
	if err != nil {
		r.count("ready", 0, 1)
	} else {
		r.count("ready", 1, 0)
	}
	return written, err
}

func (r *Renderer) count(kind id.Kind, found, missed int) {
	if r.OnRead != nil {
		r.OnRead(kind, found, 0, missed)
	}
}
