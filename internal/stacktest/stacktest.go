// Package stacktest owns tests' way to the servers that `make stack-up` runs.
package stacktest

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"tidings/internal/config"
)

// Enabled reports whether tests are to use the servers. Then one that is missing fails its tests.
func Enabled() bool { return os.Getenv("TIDINGS_TEST_CLUSTER") != "" }

// Root returns the project's folder.
func Root() string {
	dir, _ := os.Getwd() // A test runs in its package's folder.
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}

// Path returns a file of the installed stack, such as tls/server.crt.
func Path(name string) string { return filepath.Join(Root(), ".tools", "stack", name) }

// Require skips the test unless tests are to use the servers.
func Require(t testing.TB) {
	t.Helper()
	if !Enabled() {
		t.Skip("this needs the cluster's servers: run make test-cluster")
	}
}

// Flags returns the flags of a new, empty site on the servers, or skips the test.
func Flags(t testing.TB) []string {
	t.Helper()
	Require(t)
	return []string{"--config", filepath.Join(Root(), "deploy", "local", "tidings.toml"), "--site", "test_" + strings.ToLower(rand.Text()[:12])}
}

// Config returns the settings of a new, empty site on the servers, or skips the test.
func Config(t testing.TB) config.Config {
	t.Helper()
	cfg, err := config.Parse(Flags(t)...)
	require.NoError(t, err)
	return cfg
}

// TLS returns the settings that trust the servers' certificate.
func TLS() config.TLS { return config.TLS{CAFile: Path("tls/ca.crt")} }
