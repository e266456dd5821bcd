package testrig

import (
	"bufio"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"tidings/internal/stacktest"
)

// Need skips a test that lacks something, and says why. In CI, where everything is installed, it fails it.
func Need(t testing.TB, present bool, howToGetIt string) {
	t.Helper()
	if present {
		return
	}
	if os.Getenv("CI") != "" {
		t.Fatal(howToGetIt)
	}
	t.Skip(howToGetIt)
}

// Sample returns the path of a file in the folder of public samples, or skips the test.
func Sample(t testing.TB, name string) string {
	t.Helper()
	dir := os.Getenv("TIDINGS_TESTDATA")
	if dir == "" {
		t.Skip("set TIDINGS_TESTDATA to a folder that holds " + name)
	}
	path, err := filepath.Abs(filepath.Join(dir, name))
	require.NoError(t, err)
	return path
}

// EndpointAt returns the Endpoint of a site that the test has started by itself.
func EndpointAt(t testing.TB, url string) *Endpoint {
	e := newEndpoint(t)
	e.URL = url
	return e
}

// NeedModules skips a test unless the npm packages of a folder of the project are installed.
func NeedModules(t testing.TB, folder string) {
	t.Helper()
	_, err := os.Stat(filepath.Join(stacktest.Root(), folder, "node_modules"))
	Need(t, err == nil, "install Node, and run make node-tools")
}

func tool(ctx context.Context, t testing.TB, script string, args ...string) *exec.Cmd {
	t.Helper()
	NeedModules(t, "tools")
	return exec.CommandContext(ctx, "node", append([]string{filepath.Join(stacktest.Root(), "tools", script)}, args...)...)
}

// RunTool runs a script of the tools folder to its end, and returns all that it printed.
func RunTool(t testing.TB, script string, args ...string) (string, error) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), Patience)
	defer cancel()
	output, err := tool(ctx, t, script, args...).CombinedOutput()
	return string(output), err
}

// StockClient subscribes with the npm graphql-ws ("ws") or graphql-sse ("sse") client. The
// parameters join the client's token. It returns a function that waits for the next event's root field.
func (c *Client) StockClient(transport, query string, parameters Vars) (next func() gjson.Result) {
	t := c.t
	t.Helper()
	parameters["Authorization"] = c.Header.Get("Authorization")
	encoded, err := json.Marshal(parameters)
	require.NoError(t, err)

	ctx, cancel := context.WithCancel(t.Context())
	node := tool(ctx, t, "listen.js", transport, c.endpoint.URL+"/graphql", query, string(encoded))
	if strings.HasPrefix(c.endpoint.URL, "https:") {
		node.Env = append(os.Environ(), "NODE_EXTRA_CA_CERTS="+stacktest.TLS().CAFile)
	}
	node.Stderr = t.Output()
	stdout, err := node.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, node.Start())
	t.Cleanup(func() {
		cancel()
		_ = node.Wait()
	})
	lines := bufio.NewScanner(stdout)
	return func() gjson.Result {
		t.Helper()
		defer time.AfterFunc(Patience, cancel).Stop()
		require.True(t, lines.Scan(), "the client ended")
		event := gjson.Parse(lines.Text())
		require.Empty(t, event.Get("errors").Raw)
		return event.Get("data.*")
	}
}
