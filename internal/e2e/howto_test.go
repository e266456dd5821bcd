package e2e

import (
	"bufio"
	"context"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/stacktest"
	"tidings/internal/testrig"
)

const subgraphsPage = "docs/subgraphs.md"

func TestTheHowToAddsAnOutsideSubgraph(t *testing.T) {
	t.Parallel()
	testrig.NeedModules(t, "tools")
	testrig.NeedModules(t, "examples/pronouns")
	commands, operations, answers := codeBlocks(t, subgraphsPage, "sh"), codeBlocks(t, subgraphsPage, "graphql"), codeBlocks(t, subgraphsPage, "json")
	require.Len(t, commands, 3)
	require.Len(t, operations, 4)
	require.Len(t, answers, 1)
	sdl, mutation, query, hints := operations[0], operations[1], operations[2], operations[3]
	require.Equal(t, projectFile(t, "examples/pronouns/schema.graphqls"), sdl+"\n")

	checkout := t.TempDir()
	require.NoError(t, os.Symlink(filepath.Dir(string(binary(t))), filepath.Join(checkout, "bin")))
	for _, folder := range []string{"tools", "examples"} {
		require.NoError(t, os.Symlink(filepath.Join(stacktest.Root(), folder), filepath.Join(checkout, folder)))
	}
	sitePort := freePort(t)
	ports := strings.NewReplacer("7480", sitePort, "7490", freePort(t))
	ctx, cancel := context.WithTimeout(t.Context(), testrig.Patience)
	defer cancel()
	shell := func(line string) *exec.Cmd {
		command := exec.CommandContext(ctx, "sh", "-c", "exec "+ports.Replace(line))
		command.Dir, command.Stderr = checkout, t.Output()
		return command
	}

	require.NoError(t, shell(commands[0]).Run())
	startServer(t, shell(commands[1]))
	startServer(t, shell(commands[2]))

	site := testrig.EndpointAt(t, "http://127.0.0.1:"+sitePort)
	assert.Equal(t, "UNAUTHENTICATED", site.Anonymous().Refused(mutation))
	assert.Equal(t, "demo_reader", site.SignUp("demo_reader").Do(mutation).Get("setPronouns.handle").Str)
	assert.JSONEq(t, answers[0], string(site.Anonymous().Try(query).Body))
	assert.Contains(t, members(get(site.Anonymous(), query), "Cache-Control"), "public")

	t.Log("the site takes up a new supergraph as it runs, with the subgraph's own hints")
	hinted := strings.Replace(sdl, "  pronouns: String", "  pronouns: String @cacheControl(maxAge: 5)", 1) + "\n" + hints
	require.NoError(t, shell(strings.Replace(commands[0], "examples/pronouns/schema.graphqls", tempFile(t, "hinted.graphqls", hinted), 1)).Run())
	testrig.Until(t, "the hint holds", func() bool {
		return strings.Contains(get(site.Anonymous(), query).Header.Get("Cache-Control"), "max-age=5")
	})
}

func TestASubgraphThatDoesNotFitLeavesTheSupergraphAlone(t *testing.T) {
	t.Parallel()
	clash := strings.Replace(projectFile(t, "examples/pronouns/schema.graphqls"), "  pronouns: String", "  bio: String!", 1)
	windows := "\ufeff" + strings.ReplaceAll(clash, "\n", "\r\n")
	supergraph := tempFile(t, "supergraph.graphqls", "the old one")

	output, err := testrig.RunTool(t, "supergraph.js", supergraph, "pronouns", tempFile(t, "clash.graphqls", windows), "http://127.0.0.1:7490")

	require.Error(t, err)
	assert.Contains(t, output, `"User.bio"`)
	kept, err := os.ReadFile(supergraph)
	require.NoError(t, err)
	assert.Equal(t, "the old one", string(kept))
}

func freePort(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	return strings.TrimPrefix(listener.Addr().String(), "127.0.0.1:")
}

// startServer starts a command that ends with its context, and waits until it says that it serves.
func startServer(t *testing.T, command *exec.Cmd) {
	t.Helper()
	stdout, err := command.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() })
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if strings.Contains(lines.Text(), "is serving at") {
			return
		}
	}
	t.Fatal(command, "ended without serving")
}
