package gateway_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway"
	"tidings/gateway/supergraph"
)

func TestRandomQueriesMatchOneUnfederatedService(t *testing.T) {
	s := newShop(t)
	graph, err := supergraph.Load(supergraphSDL(t))
	require.NoError(t, err)
	whole := &service{t, "the whole API", graph.Public, s}
	g := generator{schema: graph.Public, Rand: rand.New(rand.NewPCG(1, 2))}

	for compared := 0; compared < 500; {
		query := g.selection(graph.Public.Query, 5)
		if _, errs := gqlparser.LoadQueryWithRules(graph.Public, query, nil); errs != nil {
			require.Contains(t, s.ask(query), "GRAPHQL_VALIDATION_FAILED", "%s\n%v", query, errs)
			continue
		}
		compared++
		want := strings.Replace(string(whole.respond(gateway.Request{Query: query}, s.root)), `,"errors":null`, "", 1)
		if got := s.ask(query); got != want {
			plan, err := s.gateway.Plan(query, "")
			require.Equal(t, want, got, "%s\n%s%v", query, plan, err)
		}
	}
}

func TestRandomDeferredQueriesMatchOneUnfederatedService(t *testing.T) {
	s := newPartsShop(t)
	s.entities["c2"]["nickname"], s.entities["p1"]["stock"] = errors.New("taken"), errors.New("uncounted")
	whole := &service{t, "the whole API", s.graph.Public, s.shop}
	answer := func(query string) *received {
		return merged(t, string(whole.respond(gateway.Request{Query: query}, s.root)))
	}
	g := generator{schema: s.graph.Public, defers: true, Rand: rand.New(rand.NewPCG(3, 4))}

	for compared := 0; compared < 200; {
		query := g.selection(g.schema.Query, 5)
		if _, errs := gqlparser.LoadQueryWithRules(g.schema, query, nil); errs != nil || !strings.Contains(query, "@defer") {
			continue
		}
		compared++
		p, _ := s.compile(query, "")
		payloads := s.parts(query, "")
		want, got := answer(query), merged(t, payloads...)
		require.Equal(t, want.data, got.data, "%s\n%s", query, p)
		require.Equal(t, want.errorPaths, got.errorPaths, "%s\n%s", query, p)
		require.Equal(t, want, merged(t, s.ask(query)), "in one piece: %s", query)
		require.Equal(t, answer(strings.ReplaceAll(query, "@defer", "@skip(if: true)")), merged(t, payloads[0]), "the first payload: %s\n%s", query, p)
	}
}

type generator struct {
	schema *ast.Schema
	defers bool
	*rand.Rand
}

func oneOf[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g generator) selection(def *ast.Definition, depth int) string {
	var parts []string
	for range 1 + g.IntN(4) {
		switch {
		case g.defers && depth >= 0 && g.IntN(6) == 0:
			parts = append(parts, "... @defer", g.selection(def, depth-1))
		case def.IsAbstractType() && g.IntN(2) == 0 || g.IntN(10) == 0:
			on := oneOf(g, g.schema.GetPossibleTypes(def)...)
			if above := g.schema.GetImplements(on); len(above) > 0 && g.IntN(3) == 0 {
				on = oneOf(g, above...)
			}
			parts = append(parts, "... on", on.Name)
			if g.defers && g.IntN(4) == 0 {
				parts = append(parts, "@defer")
			}
			parts = append(parts, g.selection(on, depth-1))
		default:
			parts = append(parts, g.field(def, depth))
		}
	}
	return "{ " + strings.Join(parts, " ") + " }"
}

func (g generator) field(def *ast.Definition, depth int) string {
	if len(def.Fields) == 0 {
		return "__typename"
	}
	field := oneOf(g, def.Fields...)
	below := g.schema.Types[field.Type.Name()]
	// Only a test knows what echo says, and most queries of a ticket are rightly refused.
	if field.Name == "echo" || field.Name == "ticket" || strings.HasPrefix(field.Name, "__") || below.IsCompositeType() && depth <= 0 {
		return "__typename"
	}
	text := field.Name
	if g.IntN(5) == 0 { // The names of keys make the likeliest clashes.
		text = oneOf(g, "id", "sku", "maker", "email", "price", "id_1", "x") + ": " + text
	}
	switch field.Name {
	case "node":
		text += fmt.Sprintf("(id: %q)", oneOf(g, "p1", "c1", "r2", "none"))
	case "product":
		if len(field.Arguments) > 0 {
			text += fmt.Sprintf("(id: %q)", oneOf(g, "p1", "p2", "none"))
		}
	case "price":
		text += oneOf(g, "", "(currency: EUR)")
	}
	if below.IsCompositeType() {
		text += " " + g.selection(below, depth-1)
	}
	return text
}
