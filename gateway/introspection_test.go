package gateway_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/99designs/gqlgen/graphql/introspection"
	"github.com/stretchr/testify/assert"

	"tidings/gateway"
)

func TestIntrospectionShowsOnlyThePublicSchema(t *testing.T) {
	s := newShop(t)
	schema := s.ask(introspection.Query)
	assert.Contains(t, schema, `"name":"Product"`)
	for _, hidden := range []string{`"errors"`, "join__", "link__", `"link"`, "inaccessible", "_entities", `"weight"`, "RECALLED", `"name":"__schema"`} {
		assert.NotContains(t, schema, hidden)
	}
	assert.Empty(t, s.fetches)
}

func TestATypeThatALinkImportsIsNotPublic(t *testing.T) {
	s := newShop(t, func(config *gateway.Config) {
		config.Supergraph += `extend schema @link(url: "https://hints.example/hints/v1.0", import: ["Hint"]) enum Hint { A } enum Other { A }`
	})
	assert.Equal(t, `{"data":{"a":null,"b":{"name":"Other"}}}`, s.ask(`{ a: __type(name: "Hint") { name } b: __type(name: "Other") { name } }`))
}

func TestIntrospection(t *testing.T) {
	s := newShop(t)
	for query, data := range map[string]string{
		`{ __schema { __typename mutationType { name } } me { name } }`:                 `{"__schema":{"__typename":"__Schema","mutationType":{"name":"Mutation"}},"me":{"name":"Ada"}}`,
		`{ __type(name: "join__Graph") { name } }`:                                      `{"__type":null}`,
		`{ t: __type(name: "Serial") { kind specifiedByURL fields { name } } }`:         `{"t":{"kind":"SCALAR","specifiedByURL":"https://example.org/serial","fields":null}}`,
		`{ a: __type(name: "Pick") { isOneOf } b: __type(name: "Filter") { isOneOf } }`: `{"a":{"isOneOf":true},"b":{"isOneOf":false}}`,
		`query($n: String = "Medium") { __type(name: $n) { possibleTypes { name interfaces { name } } } }`: `{"__type":{"possibleTypes":[
			{"name":"Book","interfaces":[{"name":"Medium"}]},{"name":"Film","interfaces":[{"name":"Medium"}]}]}}`,
		`{ __type(name: "Filter") { inputFields { defaultValue type { kind ofType { kind name } } } } }`: `{"__type":{"inputFields":[
			{"defaultValue":null,"type":{"kind":"NON_NULL","ofType":{"kind":"SCALAR","name":"String"}}},
			{"defaultValue":"USD","type":{"kind":"ENUM","ofType":null}},
			{"defaultValue":null,"type":{"kind":"LIST","ofType":{"kind":"NON_NULL","name":null}}}]}}`,
	} {
		assert.JSONEq(t, `{"data":`+data+`}`, s.ask(query), query)
	}
	assert.Contains(t, s.ask(`{ __type(name: "Query") { fields { name description } } }`), `{"name":"products","description":"The products on sale."}`)
}

func TestIntrospectionShowsDefer(t *testing.T) {
	assert.Contains(t, newShop(t).ask(`{ __schema { directives { name locations args { name defaultValue type { kind } } } } }`),
		`{"name":"defer","locations":["FRAGMENT_SPREAD","INLINE_FRAGMENT"],"args":[`+
			`{"name":"if","defaultValue":"true","type":{"kind":"NON_NULL"}},{"name":"label","defaultValue":null,"type":{"kind":"SCALAR"}}]}`)
}

func TestDeprecatedFieldsAreListedOnRequest(t *testing.T) {
	s := newShop(t)
	const query = `query($all: Boolean) { __type(name: "Product") { fields(includeDeprecated: $all) { name isDeprecated deprecationReason } } }`
	assert.NotContains(t, s.ask(query), "label")
	assert.Contains(t, s.ask(query, `{"all":true}`), `{"name":"label","isDeprecated":true,"deprecationReason":"Use name."}`)
}

func TestIntrospectionCannotBeMultipliedWithoutEnd(t *testing.T) {
	var outer, inner strings.Builder
	for i := range 150 {
		fmt.Fprintf(&outer, " a%d: types { fields { ...F } }", i)
		fmt.Fprintf(&inner, " a%d: description", i)
	}
	assert.Contains(t, newShop(t).ask("{ __schema {"+outer.String()+"} } fragment F on __Field {"+inner.String()+"}"), "LIMIT_EXCEEDED")
}
