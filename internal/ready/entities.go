package ready

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/tidwall/gjson"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"tidings/internal/auth"
	"tidings/internal/cache"
	"tidings/internal/id"
)

// maxEntities is the most that one fetch is answered for.
const maxEntities = 1000

var errUnusual = errors.New("the representations are not a list of one type's IDs")

// Entities is a type whose entities can be fetched without gqlgen.
type Entities struct {
	name    string
	compile func(*compiler, ast.SelectionSet) answer
}

// An answer loads entities for the viewer, and writes them as a list.
type answer func(context.Context, *writer, []id.ID) error

// EntitiesOf returns the Entities of a type that has a Load.
func EntitiesOf[T any](t *Type[T]) Entities {
	return Entities{t.Name, func(c *compiler, selections ast.SelectionSet) answer {
		write := compile(c, t, selections)
		if write == nil {
			return nil
		}
		return func(ctx context.Context, w *writer, ids []id.ID) error {
			found, err := t.Entity.Load(ctx, ids)
			objects := make([]*T, len(ids))
			for i, key := range ids {
				objects[i] = found[key]
			}
			list(w, write, objects)
			return err
		}
	}}
}

// fetchPlan answers an operation that has only _entities fields, and needs nothing of gqlgen but fragments.
type fetchPlan struct {
	name    string
	batches []batch
	parts   []part
}

type batch struct {
	alias, variable, typeName string
	answer                    answer
}

// Fetch returns the whole response to a gateway's fetch of entities, or nil to leave it to gqlgen.
func (r *Renderer) Fetch(ctx context.Context, query, operationName string, variables []byte) []byte {
	if len(r.entities) == 0 || len(query) > maxQueryBytes || cache.Bypassed(ctx) {
		return nil
	}
	plan, known := r.fetches.GetIfPresent(query)
	if !known && strings.Contains(query, "_entities") {
		plan = r.planFetch(query)
		r.fetches.Set(query, plan)
	}
	if plan == nil || operationName != "" && operationName != plan.name {
		return nil
	}
	given := string(variables)
	response, _ := r.render(ctx, plan.parts, func(w *writer) error {
		w.out.WriteString(`{"data":{`)
		for i, b := range plan.batches {
			if i > 0 {
				w.out.WriteByte(',')
			}
			if err := b.write(ctx, w, given); err != nil {
				return err
			}
		}
		w.out.WriteString("}}")
		return nil
	})
	return response
}

func (b batch) write(ctx context.Context, w *writer, variables string) error {
	if viewer := auth.From(ctx); viewer.ClientID != "" {
		if err := viewer.Meets(auth.EntityNeed(b.typeName)); err != nil {
			return err
		}
	}
	representations, usual := gjson.Get(variables, b.variable), true
	var ids []id.ID
	representations.ForEach(func(_, representation gjson.Result) bool {
		key := representation.Get("id")
		ids = append(ids, id.ID(strings.Clone(key.Str))) // It may be kept, and would hold all the variables.
		usual = key.Type == gjson.String && representation.Get("__typename").Str == b.typeName && len(ids) <= maxEntities
		return usual
	})
	if !usual || !representations.IsArray() {
		return errUnusual
	}
	w.out.WriteString(`"` + b.alias + `":`)
	return b.answer(ctx, w, ids)
}

func (r *Renderer) planFetch(query string) *fetchPlan {
	document, errs := gqlparser.LoadQueryWithRules(r.schema, query, nil)
	if errs != nil || !plain(query, document) || len(document.Operations) != 1 || document.Operations[0].Operation != ast.Query {
		return nil
	}
	operation := document.Operations[0]
	c := &compiler{Renderer: r, operation: &graphql.OperationContext{Doc: document, Operation: operation}}
	plan := &fetchPlan{name: operation.Name}
	for _, field := range graphql.CollectFields(c.operation, operation.SelectionSet, []string{"Query"}) {
		b := c.batch(field)
		if b.answer == nil || c.delegates || len(plan.batches) == maxParts {
			return nil
		}
		plan.batches = append(plan.batches, b)
	}
	plan.parts = c.parts
	return plan
}

// batch compiles a field of the form _entities(representations: $name) { ... on Type { … } }.
func (c *compiler) batch(field graphql.CollectedField) batch {
	if field.Name != "_entities" || len(field.Selections) != 1 {
		return batch{}
	}
	on, _ := field.Selections[0].(*ast.InlineFragment)
	given := field.Arguments.ForName("representations").Value
	i := slices.IndexFunc(c.entities, func(e Entities) bool { return on != nil && e.name == on.TypeCondition })
	if i < 0 || given.Kind != ast.Variable {
		return batch{}
	}
	return batch{field.Alias, given.Raw, on.TypeCondition, c.entities[i].compile(c, on.SelectionSet)}
}
