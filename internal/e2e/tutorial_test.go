package e2e

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/stacktest"
	"tidings/internal/testrig"
)

// Each sh block is typed into one shell, and must print the text block after it, where … stands for anything.
func TestTheTutorialWorksStepByStep(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"bash", "curl", "jq"} {
		if _, err := exec.LookPath(program); err != nil {
			require.Empty(t, os.Getenv("CI"), err)
			t.Skip("this needs " + program)
		}
	}
	checkout, port := t.TempDir(), freePort(t)
	require.NoError(t, os.Symlink(filepath.Dir(string(binary(t))), filepath.Join(checkout, "bin")))
	require.NoError(t, os.Symlink(filepath.Join(stacktest.Root(), "docs"), filepath.Join(checkout, "docs")))
	blocks := fenced.FindAllStringSubmatch(strings.ReplaceAll(projectFile(t, "docs/tutorial.md"), "7480", port), -1)
	ctx, cancel := context.WithTimeout(t.Context(), 2*testrig.Patience)
	defer cancel()
	terminal := func(args ...string) *exec.Cmd {
		command := exec.CommandContext(ctx, "bash", args...)
		command.Dir, command.Stderr, command.WaitDelay = checkout, t.Output(), time.Second
		command.Env = append(os.Environ(), "TIDINGS_LISTEN=127.0.0.1:"+port, "TIDINGS_NO_RATE_LIMITS=true", "TIDINGS_TIMEOUT=2m", "no_proxy=*")
		return command
	}
	serve, built := strings.CutPrefix(blocks[0][2], "make build\n")
	require.True(t, built)
	startServer(t, terminal("-c", "exec "+serve))

	shell := terminal()
	keys, screen := contract.Must(shell.StdinPipe())(t), bufio.NewReader(contract.Must(shell.StdoutPipe())(t))
	require.NoError(t, shell.Start())
	t.Cleanup(func() { _ = shell.Wait() })
	oneLine := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	for i, block := range blocks {
		if i == 0 || block[1] != "sh" {
			continue
		}
		step, want := block[2], ""
		if i+1 < len(blocks) && blocks[i+1][1] == "text" {
			want = oneLine(blocks[i+1][2])
		}
		shown := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(want), "…", ".*") + "$")
		testrig.Until(t, "this prints "+want+"\n"+step, func() bool {
			contract.Must(fmt.Fprintf(keys, "%s\nprintf '\\0'\n", step))(t)
			printed := oneLine(strings.TrimSuffix(contract.Must(screen.ReadString(0))(t), "\x00"))
			if !strings.HasPrefix(step, "gql '{") { // Only a read may have to wait for the workers.
				require.Regexp(t, shown, printed, step)
			}
			return shown.MatchString(printed)
		})
	}
}
