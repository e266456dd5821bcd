package freshness_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway/freshness"
	"tidings/gateway/operation"
)

const sdl = `
	enum Scope { PUBLIC PRIVATE }
	directive @cacheControl(maxAge: Int, scope: Scope, inheritMaxAge: Boolean) on FIELD_DEFINITION | OBJECT
	directive @vary(headers: [String!]!) on FIELD_DEFINITION
	type Query { plain: String  book: Book  newest: Book @cacheControl(maxAge: 5)  classic: Book @cacheControl(maxAge: 9000) }
	type Book @cacheControl(maxAge: 30) {
		title: String
		stock: Int @cacheControl(maxAge: 10)
		mine: Boolean @cacheControl(scope: PRIVATE)
		cover: Cover @vary(headers: ["DPR", "Save-Data"])
		blurb: String @vary(headers: "DPR")
		seller: Seller
	}
	type Cover @cacheControl(inheritMaxAge: true) { url: String }
	type Seller { name: String }`

func policyOf(t *testing.T, query string) freshness.Policy {
	schema := gqlparser.MustLoadSchema(&ast.Source{Input: sdl})
	op, err := operation.Parse(schema, query, "")
	require.NoError(t, err)
	fields, err := op.Normalise(op.Variant(nil))
	require.NoError(t, err)
	return freshness.Of(schema, "Query", fields, time.Minute)
}

func TestTheStrictestHintWins(t *testing.T) {
	for query, want := range map[string]string{
		`{ book { title __typename } }`:  "public, max-age=30",
		`{ book { title stock } }`:       "public, max-age=10",
		`{ newest { title } }`:           "public, max-age=5",
		`{ classic { cover { url } } }`:  "public, max-age=60",
		`{ book { mine } }`:              "private, max-age=30",
		`{ book { seller { name } } }`:   "private, no-cache",
		`{ book { title } plain }`:       "private, no-cache",
		`{ __typename }`:                 "private, no-cache",
		`{ __schema { types { name } }}`: "private, no-cache",
	} {
		assert.Equal(t, want, policyOf(t, query).CacheControl(true), query)
	}
}

func TestAnAccountsAnswerIsNeverPublic(t *testing.T) {
	assert.Equal(t, "private, no-cache", policyOf(t, `{ book { title } }`).CacheControl(false))
}

func TestVaryNamesOnlyTheHeadersThatMatter(t *testing.T) {
	assert.Equal(t, "Accept, Accept-Encoding, Authorization", policyOf(t, `{ book { title } }`).Vary)
	assert.Equal(t, "Accept, Accept-Encoding, Authorization, DPR, Save-Data", policyOf(t, `{ book { cover { url } blurb } }`).Vary)
}
