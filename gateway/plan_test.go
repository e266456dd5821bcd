package gateway_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/gateway"
)

func TestPlans(t *testing.T) {
	s := newShop(t)
	for query, want := range map[string]string{
		`{ products { id: name rating shipping } }`: `
1. catalog
   query { products { id: name id_1: id sku maker { id } weight price(currency: EUR) } }
2. reviews after 1
   $_0 = Product { id: id_1 } at products
   query($_0: [_Any!]!) { _0: _entities(representations: $_0) { ... on Product { rating } } }
3. inventory after 1
   $_0 = Product { sku maker { id } weight price } at products
   query($_0: [_Any!]!) { _0: _entities(representations: $_0) { ... on Product { shipping } } }
response { products { id rating shipping } }
`,
		`{ mentions { ... on Customer { email } ... on Review { editor { nickname } } } }`: `
1. reviews
   query { mentions { __typename ... on Customer { id } ... on Review { editor { id } } } }
2. accounts after 1
   $_0 = Customer { id } at mentions
   $_1 = Customer { id } at mentions.editor
   query($_0: [_Any!]!, $_1: [_Any!]!) { _0: _entities(representations: $_0) { ... on Customer { email } } _1: _entities(representations: $_1) { ... on Customer { nickname } } }
response { mentions { ... on Customer { email } ... on Product { } ... on Review { editor { nickname } } } }
`,
		`{ product(id: "p1") { sku ... @defer(label: "more") { name rating } } }`: `
1. catalog
   query { product(id: "p1") { sku id } }
2. catalog after 1
   $_0 = Product { id } at product
   query($_0: [_Any!]!) { _0: _entities(representations: $_0) { ... on Product { name } } }
3. reviews after 1
   $_0 = Product { id } at product
   query($_0: [_Any!]!) { _0: _entities(representations: $_0) { ... on Product { rating } } }
response after 1 { product { sku ... @defer(label: "more") after 1, 2, 3 { name rating } } }
`,
		`mutation($id: ID!) { rename(id: $id, name: "x") { rating } praise(id: $id) { __typename } }`: `
1. catalog
   mutation($id: ID!) { rename(id: $id, name: "x") { id } }
2. reviews after 1
   $_0 = Product { id } at rename
   query($_0: [_Any!]!) { _0: _entities(representations: $_0) { ... on Product { rating } } }
3. reviews after 1, 2
   mutation($id: ID!) { praise(id: $id) { __typename } }
response { rename { rating } praise { __typename } }
`,
	} {
		got, err := s.gateway.Plan(query, "")
		require.NoError(t, err)
		assert.Equal(t, want, "\n"+got)
	}
	_, err := s.gateway.Plan(`{ nothing }`, "")
	assert.ErrorContains(t, err, `Cannot query field "nothing"`)
}

func TestFieldsOfAnInterfaceAreAskedOnce(t *testing.T) {
	s := newShop(t)
	s.ask(`{ media { sequel { sequel { title } } } }`)
	assert.Equal(t, `query { media { __typename sequel { __typename sequel { __typename title } } } }`, s.requests[0].Query)
}

// Apollo's composition allows this, and the one that makes the fixture does not.
func TestTheQueryTypeInAPayload(t *testing.T) {
	s := newShop(t, func(config *gateway.Config) {
		config.Supergraph += `extend type Praise { query: Query! }`
		reviews := config.Subgraphs["reviews"].(*service)
		praise := reviews.schema.Types["Praise"]
		field := *praise.Fields[0]
		field.Name, field.Type = "query", new(*field.Type)
		field.Type.NamedType = "Query"
		praise.Fields = append(praise.Fields, &field)
	})
	s.root["praise"] = object{"query": s.root}
	assert.Equal(t, `{"data":{"praise":{"query":{"me":{"points":5},"__type":{"kind":"ENUM"}}}}}`,
		s.ask(`mutation { praise(id: "p1") { query { me { points } __type(name: "Status") { kind } } } }`))
}

func TestNewRefusesWhatItCannotServe(t *testing.T) {
	sdl := supergraphSDL(t)
	for says, config := range map[string]gateway.Config{
		"read the supergraph":       {Supergraph: "type {"},
		"not a composed supergraph": {Supergraph: "type Query { a: Int }"},
		`no subgraph named "typo"`:  {Supergraph: sdl, Subgraphs: map[string]gateway.Subgraph{"typo": nil}},
		"needs an http or https":    {Supergraph: strings.Replace(sdl, "http://reviews.invalid/graphql", "", 1)},
		"field set":                 {Supergraph: strings.Replace(sdl, `key: "email"`, `key: "email {"`, 1)},
		"is needed for SECURITY":    {Supergraph: sdl + `extend schema @link(url: "https://specs.apollo.dev/authenticated/v0.1", for: SECURITY)`},
	} {
		_, err := gateway.New(config)
		assert.ErrorContains(t, err, says)
	}
}
