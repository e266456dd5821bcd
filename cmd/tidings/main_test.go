package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Under the name tidings, the test's binary is the command.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "tidings" {
		main()
		return
	}
	m.Run()
}

// shell runs a script in an empty folder, with tidings on the PATH.
func shell(t *testing.T, name, script string) (string, error) {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil {
		t.Skip("this needs " + name)
	}
	self, err := os.Executable()
	require.NoError(t, err)
	bin := t.TempDir()
	require.NoError(t, os.Symlink(self, filepath.Join(bin, "tidings")))
	command := exec.CommandContext(t.Context(), name, "-c", script)
	command.Dir, command.Env = t.TempDir(), []string{"PATH=" + bin + ":" + os.Getenv("PATH"), "HOME=" + bin}
	output, err := command.CombinedOutput()
	return string(output), err
}

func TestAMisspeltVariableStopsOnlyCommandsThatHaveSettings(t *testing.T) {
	for _, command := range []string{"doctor", "queue status", "gateway --supergraph /dev/null"} {
		output, err := shell(t, "sh", "TIDINGS_LISEN=x tidings "+command)
		require.Error(t, err)
		assert.Contains(t, output, "TIDINGS_LISEN: did you mean TIDINGS_LISTEN?")
	}
	for _, command := range []string{"version", "--version"} {
		output, err := shell(t, "sh", "TIDINGS_LISEN=x tidings "+command)
		require.NoError(t, err, output)
		assert.Regexp(t, `^tidings \S+ go1\.\S+ \w+/\w+\n$`, output)
	}
}

func TestHelpListsTheSettingsUnderServeAlone(t *testing.T) {
	serve, err := shell(t, "sh", "tidings serve --help")
	require.NoError(t, err)
	assert.Regexp(t, `(?s)Examples:.*tidings serve --demo.*\nStores\n.*--stores-users`, serve)
	doctor, err := shell(t, "sh", "tidings doctor --help")
	require.NoError(t, err)
	assert.Contains(t, doctor, "--config")
	assert.NotContains(t, doctor, "--stores-users")
}

func TestTheExamplesInHelpParse(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"site.toml", "supergraph.graphqls", "edges.txt", "manifest.json"} {
		require.NoError(t, os.WriteFile(name, nil, 0o600))
	}
	parser := newParser()
	for path, lines := range examples {
		command, _ := find(parser.Model.Node, strings.Fields(path))
		assert.Equal(t, path, command.Path())
		for _, line := range lines {
			if path != "completion" {
				first, _, _ := strings.Cut(line, " | ")
				_, err := parser.Parse(words(first)[1:])
				assert.NoError(t, err, line)
			}
		}
	}
}

func TestShellsCompleteCommandsFlagsAndValues(t *testing.T) {
	for name, script := range map[string]string{
		// Outside a terminal, bash only says what it would run.
		"bash": `source <(tidings completion bash); ask() { COMP_LINE=$1 $(complete -p tidings | sed 's/.*-C .\(tidings\).*/\1/'); }; `,
		"fish": `tidings completion fish | source; function ask; complete -C $argv; end; `,
	} {
		t.Run(name, func(t *testing.T) {
			output, err := shell(t, name, script+`ask 'tidings doc'; ask 'tidings partner pub'; ask 'tidings doctor --stores-us'; ask 'tidings serve --stores-users m'`)
			require.NoError(t, err, output)
			assert.Equal(t, "doctor\npublish\n--stores-users\nmongo\n", output)
		})
	}
}
