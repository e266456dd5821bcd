package cost_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway/cost"
	"tidings/gateway/operation"
)

const sdl = `
	type Query { name: String  one: Item  any: Any  all: [Item]  top(limit: Int = 3): [Item]  page(first: Int, last: Int): Page }
	type Page { info: Item  edges: [Edge] }
	type Edge { node: Item }
	type Item { id: ID  tags: [Item]  page(first: Int = 7): Page  any: Any  has(words: [String]): Boolean }
	type Other { id: ID  any: Any }
	union Any = Item | Other`

func TestCost(t *testing.T) {
	schema := gqlparser.MustLoadSchema(&ast.Source{Input: sdl})
	const edges = `{ edges { node { id } } }` // 2.1 for each edge
	long := `"` + strings.Repeat("a", 10_000) + `"`
	for _, c := range []struct {
		query, variables string
		want             int
	}{
		{`{ name }`, "", 1},
		{`{ __schema { types { fields { name } } } }`, "", 1},
		{`{ a: one { id } b: one { id } }`, "", 3},
		{`{ all { id } }`, "", 6},
		{`{ top { id } }`, "", 4},
		{`{ top(limit: 50) { id } }`, "", 55},
		{`{ page(first: 100) ` + edges + ` }`, "", 211},
		{`{ page(first: 10, last: 100) ` + edges + ` }`, "", 211},
		{`{ page ` + edges + ` }`, "", 43},
		{`{ page(first: -100) ` + edges + ` }`, "", 43},
		{`{ page(first: 100) { info { tags { id } } } }`, "", 8},
		{`{ page(first: 10) { edges { node { page(first: 10) ` + edges + ` } } } }`, "", 241},
		{`query($n: Int) { page(first: $n) ` + edges + ` }`, `{"n":100}`, 211},
		{`query($n: Int = 100) { page(first: $n) ` + edges + ` }`, "", 211},
		{`query($n: Int = 100) { one { page(first: $n) ` + edges + ` } }`, `{"n":null}`, 17},
		{`query($no: Boolean!) { name page @skip(if: $no) ` + edges + ` }`, `{"no":true}`, 1},
		{`{ any { ... on Item { tags { id } } ... on Other { id } } }`, "", 7},
		{`{ top(limit: 50) { has(words: "a") } }`, "", 55},
		{`{ top(limit: 50) { has(words: ` + long + `) } }`, "", 555},
		{`query($w: String) { top(limit: 50) { has(words: [$w, $w]) } }`, `{"w":` + long + `}`, 1055},
		{`query($w: [String] = [` + long + `]) { top(limit: 50) { has(words: $w) } }`, "", 555},
		{`{ one { ` + strings.Repeat(`page(first: 2000000000) { edges { node { `, 12) + "id" + strings.Repeat("}", 38), "", math.MaxInt32 - 1},
	} {
		op, err := operation.Parse(schema, c.query, "")
		require.NoError(t, err, c.query)
		variables, err := op.Variables([]byte(c.variables))
		require.NoError(t, err)
		fields, err := op.Normalise(op.Variant(variables))
		require.NoError(t, err)
		assert.Equal(t, c.want, cost.Compile(schema, op, fields).Of(variables), c.query)
	}
}
