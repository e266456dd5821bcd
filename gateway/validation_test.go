package gateway_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const echo = `query($filter: Filter, $pick: Pick, $count: Int = 7, $serial: Serial, $ids: [ID!], $ratio: Float) {
	echo(filter: $filter, pick: $pick, count: $count, serial: $serial, ids: $ids, ratio: $ratio)
}`

type failure struct {
	Message    string
	Extensions struct{ Code, Field string }
}

// failureOf returns the first error of a response that must have no data.
func failureOf(t *testing.T, body string) failure {
	var response struct {
		Data   json.RawMessage
		Errors []failure
	}
	require.NoError(t, json.Unmarshal([]byte(body), &response), body)
	require.NotEmpty(t, response.Errors, body)
	assert.Nil(t, response.Data)
	return response.Errors[0]
}

func TestVariablesReachTheSubgraphUnchanged(t *testing.T) {
	for _, variables := range []string{
		`{}`,
		`{"count":null}`,
		`{"serial":123456789012345678901234567890,"ids":[9007199254740993,"a"],"ratio":1.50}`,
		`{"filter":{"text":"é\n\"","sizes":1},"pick":{"sku":"a"},"serial":{"any":[true]}}`,
	} {
		s := newShop(t)
		assert.NotContains(t, s.ask(echo, variables), "errors")
		assert.Equal(t, variables, string(s.requests[0].Variables))
		assert.Contains(t, s.requests[0].Query, "$count: Int = 7")
	}
}

func TestASubgraphGetsOnlyItsOwnVariables(t *testing.T) {
	s := newShop(t)
	assert.Equal(t, `{"data":{"node":{"price":90}}}`,
		s.ask(`query($id: ID!, $_0: Currency) { node(id: $id) { ... on Product { price(currency: $_0) } } }`, `{"id":"p1","_0":"EUR","other":1}`))
	assert.JSONEq(t, `{"id":"p1"}`, string(s.requests[0].Variables))
	assert.JSONEq(t, `{"_0_":[{"__typename":"Product","id":"p1"}],"_0":"EUR"}`, string(s.requests[1].Variables))
}

func TestBadVariables(t *testing.T) {
	s := newShop(t)
	for variables, field := range map[string]string{
		`{"count":"1"}`:                            "count",
		`{"count":1.5}`:                            "count",
		`{"count":2147483648}`:                     "count",
		`{"ratio":1e999}`:                          "ratio",
		`{"ids":["a",null]}`:                       "ids.1",
		`{"ids":[1.5]}`:                            "ids.0",
		`{"filter":"a"}`:                           "filter",
		`{"filter":{}}`:                            "filter.text",
		`{"filter":{"text":1}}`:                    "filter.text",
		`{"filter":{"text":"a","text":1}}`:         "filter.text",
		`{"filter":{"text":"a","colour":1}}`:       "filter.colour",
		`{"filter":{"text":"a","currency":"usd"}}`: "filter.currency",
		`{"pick":{}}`:                              "pick",
		`{"pick":{"id":null}}`:                     "pick",
		`{"pick":{"id":"a","sku":"b"}}`:            "pick",
	} {
		got := failureOf(t, s.ask(echo, variables))
		assert.Equal(t, "BAD_USER_INPUT", got.Extensions.Code, variables)
		assert.Equal(t, field, got.Extensions.Field, variables)
	}
	assert.Equal(t, "Variable $id of type ID! is required.", failureOf(t, s.ask(`query($id: ID!) { node(id: $id) { id } }`)).Message)
	assert.Empty(t, s.fetches)
}

func TestInvalidOperations(t *testing.T) {
	s := newShop(t)
	assert.Equal(t, "GRAPHQL_PARSE_FAILED", failureOf(t, s.ask(`{ me {`)).Extensions.Code)
	for _, query := range []string{
		`{ products { weight } }`,
		`{ _entities(representations: []) { __typename } }`,
		`{ echo(count: 2147483648) }`,
		`{ echo(count: {}) }`,
		`{ me { id @defer } }`,
		`{ me { ...A } } fragment A on Customer { ...A }`,
		`query A { echo } query B { echo }`,
		`# nothing`,
		`{ me { x: id x: name } }`,
		`{ a: echo(count: 1) a: echo(count: 2) }`,
		`{ me { x: name } ...F } fragment F on Query { me { x: email } }`,
		`{ mentions { ... on Product { x: name } ... on Review { x: id } } }`,
		`{ mentions { ... on Product { x: maker { y: id } } ... on Review { x: product { y: name } } } }`,
		`{ media { x: title ... on Book { x: __typename } } }`,
		`subscription { a: reviewAdded { id } b: reviewAdded { id } }`,
		`subscription { reviewAdded @skip(if: true) { id } }`,
	} {
		assert.Equal(t, "GRAPHQL_VALIDATION_FAILED", failureOf(t, s.ask(query)).Extensions.Code, query)
	}
	assert.Empty(t, s.fetches)
}

func TestFieldsThatCanMerge(t *testing.T) {
	s := newShop(t)
	for _, query := range []string{
		`{ echo(count: 1, filter: {text: "a", sizes: [1]}) echo(filter: {sizes: [1], text: """a"""}, count: 1) }`,
		`{ mentions { ... on Product { x: maker { y: name } } ... on Review { x: product { y: sku } } } }`,
		"{" + strings.Repeat(" echo", 14_000) + "}",
	} {
		assert.NotContains(t, s.ask(query), "errors")
	}
}

func TestLimits(t *testing.T) {
	var doubling strings.Builder
	doubling.WriteString(`{ media { ...F0 } } fragment F14 on Medium { id }`)
	for i := range 14 {
		fmt.Fprintf(&doubling, ` fragment F%d on Medium { a: sequel { ...F%d } b: sequel { ...F%[2]d } }`, i, i+1)
	}
	aliases := func(n int, field string) string {
		var b strings.Builder
		for i := range n {
			fmt.Fprintf(&b, " a%d: %s", i, field)
		}
		return "{" + b.String() + "}"
	}
	s := newShop(t)
	for names, query := range map[string]string{
		"tokens":     "{" + strings.Repeat(" echo", 15_000) + "}",
		"name":       "{ " + strings.Repeat("a", 257) + ": echo }",
		"aliases":    aliases(1001, "echo"),
		"deep":       "{ media " + strings.Repeat("{ sequel ", 40) + "{ id }" + strings.Repeat("}", 41),
		"fields":     doubling.String(),
		"selections": aliases(400, "me { ...Wide }") + " fragment Wide on Customer {" + strings.Repeat(" id", 300) + "}",
	} {
		got := failureOf(t, s.ask(query))
		assert.Equal(t, "LIMIT_EXCEEDED", got.Extensions.Code, names)
		assert.Contains(t, got.Message, names)
	}
	assert.Empty(t, s.fetches)
}

func TestRepeatedEntitiesCannotGrowWithoutEnd(t *testing.T) {
	s := newShop(t)
	s.entities["p1"]["reviews"] = slices.Repeat([]any{s.entities["r1"]}, 100)
	s.intercept = func(subgraph string) ([]byte, error) {
		if subgraph != "accounts" {
			return nil, nil
		}
		return []byte(`{"data":{"_0":[{"nickname":[` + strings.Repeat("1,", 200) + `1]}]}}`), nil
	}
	assert.Regexp(t, `^{"data":null,.*LIMIT_EXCEEDED`, s.ask(`{ product(id: "p1") { reviews { product { reviews { author { nickname } } } } } }`))
}

func TestRepeatingALongValueCannotGrowWithoutEnd(t *testing.T) {
	s := newShop(t)
	s.entities["p1"]["reviews"] = slices.Repeat([]any{s.entities["r1"]}, 100)
	s.entities["c1"]["nickname"] = strings.Repeat("a", 1<<20)
	const query = `{ product(id: "p1") { reviews { author { nickname } } } ... @defer { me { id } } }`
	for _, accept := range []string{"application/json", "text/event-stream"} {
		assert.Contains(t, s.call(http.MethodPost, "/", requestBody(query, ""), "Accept", accept).body,
			`{"data":null,"errors":[{"message":"The response is larger than 64 MB.","extensions":{"code":"LIMIT_EXCEEDED"}}]`)
	}
}
