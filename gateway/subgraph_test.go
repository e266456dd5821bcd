package gateway_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"tidings/gateway"
)

const federation = `
	scalar _Any
	directive @key(fields: String!, resolvable: Boolean) repeatable on OBJECT | INTERFACE
	directive @requires(fields: String!) on FIELD_DEFINITION
	directive @provides(fields: String!) on FIELD_DEFINITION
	directive @override(from: String!) on FIELD_DEFINITION
	directive @external on FIELD_DEFINITION
	directive @shareable on OBJECT | FIELD_DEFINITION
	directive @inaccessible on FIELD_DEFINITION | ENUM_VALUE
	directive @interfaceObject on OBJECT
	extend type Query { _entities(representations: [_Any!]!): [_Entity]! }
`

// A service executes GraphQL over the shop, as a subgraph or as the whole API.
// It is strict: a request that a real subgraph could not answer fails the test.
type service struct {
	t      *testing.T
	name   string
	schema *ast.Schema
	shop   *shop
}

func newSubgraph(t *testing.T, name string, s *shop) *service {
	file, err := os.ReadFile("testdata/shop/" + name + ".graphqls")
	require.NoError(t, err)
	_, sdl, _ := strings.Cut(string(file), "\n") // The first line is the @link.
	var entities []string
	for _, match := range regexp.MustCompile(`type (\w+).* @key`).FindAllStringSubmatch(sdl, -1) {
		entities = append(entities, match[1])
	}
	schema, err := gqlparser.LoadSchema(&ast.Source{Input: sdl + federation + "union _Entity = " + strings.Join(entities, " | ")})
	require.NoError(t, err)
	return &service{t, name, schema, s}
}

func (s *service) Execute(_ context.Context, r gateway.Request) ([]byte, error) {
	if s.shop.record(s.name, r); s.shop.intercept != nil {
		if body, err := s.shop.intercept(s.name); body != nil || err != nil {
			return body, err
		}
	}
	return s.respond(r, s.shop.root), nil
}

func (s *service) Subscribe(ctx context.Context, r gateway.Request) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		s.shop.streams <- ctx
		for {
			select {
			case <-ctx.Done():
				return
			case event := <-s.shop.events:
				switch event := event.(type) {
				case object:
					if !yield(s.respond(r, object{"reviewAdded": event}), nil) {
						return
					}
				case string:
					yield([]byte(event), nil)
					return
				case error:
					yield(nil, event)
					return
				default:
					return
				}
			}
		}
	}
}

type execution struct {
	*service
	raw       json.RawMessage
	variables map[string]any
	errors    gqlerror.List
}

func (s *service) respond(r gateway.Request, root object) []byte {
	doc, errs := gqlparser.LoadQueryWithRules(s.schema, r.Query, nil)
	if len(errs) > 0 {
		s.t.Errorf("%s got the invalid query %s: %v", s.name, r.Query, errs)
		return nil
	}
	e := execution{service: s, raw: r.Variables}
	decoder := json.NewDecoder(bytes.NewReader(r.Variables))
	decoder.UseNumber()
	_ = decoder.Decode(&e.variables)
	op := doc.Operations[0]
	for _, v := range op.VariableDefinitions {
		if _, given := e.variables[v.Variable]; !given && v.DefaultValue != nil && e.variables != nil {
			e.variables[v.Variable], _ = v.DefaultValue.Value(nil)
		}
	}
	def := map[ast.Operation]*ast.Definition{ast.Query: s.schema.Query, ast.Mutation: s.schema.Mutation, ast.Subscription: s.schema.Subscription}[op.Operation]
	data := e.object(def, root, op.SelectionSet, nil, "")
	body, _ := json.Marshal(map[string]any{"data": data, "errors": e.errors})
	return body
}

func (e *execution) collect(def *ast.Definition, set ast.SelectionSet, into []*ast.Field) []*ast.Field {
	for _, selection := range set {
		switch s := selection.(type) {
		case *ast.Field:
			if i := slices.IndexFunc(into, func(f *ast.Field) bool { return f.Alias == s.Alias }); i >= 0 {
				into[i].SelectionSet = slices.Concat(into[i].SelectionSet, s.SelectionSet)
			} else {
				into = append(into, new(*s))
			}
		case *ast.InlineFragment:
			// The gateway sends no @skip, and the tests write only @skip(if: true).
			if s.Directives.ForName("skip") == nil && (s.TypeCondition == "" || slices.Contains(e.schema.PossibleTypes[s.TypeCondition], def)) {
				into = e.collect(def, s.SelectionSet, into)
			}
		}
	}
	return into
}

// object returns nil when a null bubbles out of it.
func (e *execution) object(def *ast.Definition, o object, set ast.SelectionSet, path ast.Path, provided string) any {
	members := []string{}
	for _, f := range e.collect(def, set, nil) {
		var value any = def.Name
		if f.Name != "__typename" {
			field, provides := def.Fields.ForName(f.Name), ""
			if d := field.Directives.ForName("provides"); d != nil {
				provides = d.Arguments[0].Value.Raw
			}
			if field.Directives.ForName("external") != nil && provided != f.Name {
				e.t.Errorf("%s was asked for the external field %s", e.name, f.Name)
			}
			value = e.complete(field.Type, e.resolve(o, f, field), f, append(slices.Clone(path), ast.PathName(f.Alias)), provides)
			if value == nil && field.Type.NonNull {
				return nil
			}
		}
		text, _ := json.Marshal(value)
		members = append(members, fmt.Sprintf("%q:%s", f.Alias, text))
	}
	return json.RawMessage("{" + strings.Join(members, ",") + "}")
}

func (e *execution) resolve(o object, f *ast.Field, field *ast.FieldDefinition) any {
	switch f.Name {
	case "_entities":
		return e.entities(f.ArgumentMap(e.variables)["representations"].([]any))
	case "echo":
		return string(e.raw)
	}
	if field.Directives.ForName("requires") != nil {
		o, _ = o["representation"].(object)
		return e.shop.required(f.Name, o)
	}
	if resolver, ok := o[f.Name].(func(object) any); ok {
		return resolver(f.ArgumentMap(e.variables))
	}
	return o[f.Name]
}

func (e *execution) complete(t *ast.Type, value any, f *ast.Field, path ast.Path, provided string) any {
	switch value := value.(type) {
	case error:
		e.errors = append(e.errors, &gqlerror.Error{
			Message: value.Error(), Path: path, Locations: []gqlerror.Location{{Line: 1, Column: 1}},
			Extensions: map[string]any{"code": "CONFLICT", "shelf": 7},
		})
		return nil
	case []any:
		items := []any{}
		for i, item := range value {
			if item = e.complete(t.Elem, item, f, append(slices.Clone(path), ast.PathIndex(i)), provided); item == nil && t.Elem.NonNull {
				return nil
			}
			items = append(items, item)
		}
		return items
	case object:
		def := e.schema.Types[t.Name()]
		if def.IsAbstractType() {
			if def = e.schema.Types[value["__typename"].(string)]; def == nil {
				def = e.schema.Types["Medium"] // an interface object
			}
		}
		return e.object(def, value, f.SelectionSet, path, provided)
	}
	return value
}

// entities finds each by one of this subgraph's own keys.
func (e *execution) entities(representations []any) []any {
	found := make([]any, len(representations))
	for i, r := range representations {
		representation := r.(object)
		def := e.schema.Types[representation["__typename"].(string)]
		keys := def.Directives.ForNames("key")
		k := slices.IndexFunc(keys, func(key *ast.Directive) bool {
			return len(key.Arguments) == 1 && representation[strings.Fields(key.Arguments[0].Value.Raw)[0]] != nil
		})
		if k < 0 {
			e.t.Errorf("%s has no key for %v", e.name, representation)
			continue
		}
		name := strings.Fields(keys[k].Arguments[0].Value.Raw)[0]
		for _, o := range e.shop.entities {
			if o[name] == representation[name] && o["hiddenIn"] != e.name &&
				(name != "sku" || o["maker"].(object)["id"] == representation["maker"].(object)["id"]) {
				entity := maps.Clone(o)
				entity["representation"], found[i] = representation, entity
			}
		}
	}
	return found
}
