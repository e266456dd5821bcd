package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"tidings/graph"
	"tidings/internal/device"
	"tidings/internal/testrig"
)

func TestEveryReadHasACacheHint(t *testing.T) {
	t.Parallel()
	schema, err := gqlparser.LoadSchema(&ast.Source{Input: graph.Supergraph})
	require.NoError(t, err)

	seen := map[*ast.Definition]bool{}
	var check func(*ast.Definition)
	check = func(parent *ast.Definition) {
		if seen[parent] || !parent.IsCompositeType() {
			return
		}
		seen[parent] = true
		for _, member := range schema.GetPossibleTypes(parent) {
			check(member)
		}
		for _, field := range parent.Fields {
			name, result, hint := parent.Name+"."+field.Name, schema.Types[field.Type.Name()], field.Directives.ForName("cacheControl")
			switch {
			case strings.HasPrefix(field.Name, "__"):
				continue
			case strings.Contains(strings.ToLower(field.Name), "viewer"):
				assert.True(t, hint != nil && hint.ArgumentMap(nil)["scope"] == "PRIVATE", "%s is about the viewer, and must be PRIVATE", name)
			case parent == schema.Query:
				assert.NotNil(t, hint, "%s needs @cacheControl", name)
			case result.IsCompositeType() && hint == nil:
				assert.NotNil(t, result.Directives.ForName("cacheControl"), "%s or its type needs @cacheControl", name)
			}
			check(result)
		}
	}
	check(schema.Query)
	assert.True(t, seen[schema.Types["Rendition"]], "the walk reaches the leaves")

	assert.ElementsMatch(t, deviceHeaders(), schema.Types["Media"].Fields.ForName("best").Directives.ForName("vary").ArgumentMap(nil)["headers"])
}

func deviceHeaders() []string { return append(strings.Split(device.AcceptCH, ", "), "Tidings-Formats") }

func TestClientsDoNotSeeTheCacheHints(t *testing.T) {
	t.Parallel()
	served := testrig.Start(t).Anonymous().Try(`{ __schema { types { name } directives { name } } }`)
	require.Equal(t, http.StatusOK, served.Status)

	for _, public := range []string{string(served.Body), projectFile(t, "schema.graphqls")} {
		require.Contains(t, public, "PageInfo")
		assert.NotRegexp(t, `(?i)cacheControl|[@"]vary`, public)
	}
}
