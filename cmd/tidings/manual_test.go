package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/config"
)

// read returns the content of the project's files that match, by path.
func read(t *testing.T, patterns ...string) map[string]string {
	t.Helper()
	files := map[string]string{}
	for _, pattern := range patterns {
		paths, _ := filepath.Glob("../../" + pattern)
		require.NotEmpty(t, paths, pattern)
		for _, path := range paths {
			content, err := os.ReadFile(path)
			require.NoError(t, err)
			files[path] = string(content)
		}
	}
	return files
}

func words(line string) []string {
	return regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`).FindAllString(line, -1)
}

// find follows the arguments down to a command, and returns those that are left.
func find(command *kong.Node, args []string) (*kong.Node, []string) {
	for _, child := range command.Children {
		if len(args) > 0 && child.Name == args[0] {
			return find(child, args[1:])
		}
	}
	return command, args
}

func TestTheManualNamesOnlyRealCommandsFlagsAndVariables(t *testing.T) {
	model, lines := newParser().Model, 0
	invocation := regexp.MustCompile("(?m)(?:^|[`(]|bin/|[$|] )tidings ([a-z][^`|&#)\n]*)")
	for path, page := range read(t, "*.md", "docs/*.md", "docs/*/*.md") {
		for _, variable := range regexp.MustCompile(`TIDINGS_\w+`).FindAllString(page, -1) {
			assert.NoError(t, config.CheckVariables(model, []string{variable + "="}), path)
		}
		for _, match := range invocation.FindAllStringSubmatch(page, -1) {
			lines++
			command, rest := find(model.Node, words(match[1]))
			if command.DefaultCmd != nil {
				command = command.DefaultCmd
			}
			assert.True(t, command.Leaf() || len(rest) == 0 || rest[0] == "…", "%s: no such command: %s", path, match[0])
			for _, word := range rest {
				if name, isFlag := strings.CutPrefix(strings.Trim(word, "[]"), "--"); isFlag {
					name, _, _ = strings.Cut(name, "=")
					known := slices.ContainsFunc(slices.Concat(command.AllFlags(false)...), func(flag *kong.Flag) bool { return flag.Name == name })
					assert.True(t, known, "%s: no such flag: --%s in %s", path, name, match[0])
				}
			}
		}
	}
	assert.Greater(t, lines, 50)
}
