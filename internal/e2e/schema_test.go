package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"tidings/internal/stacktest"
)

func TestThePublicSchemaIsDescribed(t *testing.T) {
	t.Parallel()
	sdl, err := os.ReadFile(filepath.Join(stacktest.Root(), "schema.graphqls"))
	require.NoError(t, err)
	schema, err := parser.ParseSchema(&ast.Source{Input: string(sdl)})
	require.NoError(t, err)

	require.NotEmpty(t, schema.Definitions)
	for _, definition := range schema.Definitions {
		assert.NotEmpty(t, definition.Description, definition.Name)
		for _, field := range definition.Fields {
			assert.NotEmpty(t, field.Description, "%s.%s", definition.Name, field.Name)
		}
		for _, value := range definition.EnumValues {
			assert.NotEmpty(t, value.Description, "%s.%s", definition.Name, value.Name)
		}
	}
}
