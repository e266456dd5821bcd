package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/stacktest"
	"tidings/internal/testrig"
)

func projectFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(stacktest.Root(), path))
	require.NoError(t, err)
	return string(content)
}

func tempFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestTheSchemaCheckRefusesARemovedFieldAndTakesAnAddedOne(t *testing.T) {
	t.Parallel()
	const bio = `  """What the owner says of themselves. May be empty."""` + "\n  bio: String!\n"
	released := projectFile(t, "tools/released.graphqls")
	require.Contains(t, released, bio)
	check := func(replacement string) (string, error) {
		changed := strings.Replace(released, bio, replacement, 1)
		return testrig.RunTool(t, "check-schema.js", tempFile(t, "released.graphqls", released), tempFile(t, "schema.graphqls", changed))
	}

	output, err := check(bio + "  motto: String\n")
	require.NoError(t, err, output)

	output, err = check("  motto: String\n")
	require.Error(t, err)
	assert.Contains(t, output, "User.bio was removed")
}
