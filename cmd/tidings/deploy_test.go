package main

import (
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

// deployment is the ways in which some files start tidings, and the variables that they give it.
type deployment struct {
	commands  [][]string
	variables map[string]string
}

// accept has the real parser read each command, with the config file in its place.
func (d deployment) accept(t *testing.T, commands int, configFile string) {
	require.Len(t, d.commands, commands)
	local := strings.NewReplacer("/etc/tidings/tidings.toml", filepath.Join("../../deploy", configFile))
	for name, value := range d.variables {
		if strings.HasPrefix(name, "TIDINGS_") {
			t.Setenv(name, local.Replace(value))
		}
	}
	parser := newParser()
	for _, args := range d.commands {
		parsed, err := parser.Parse(strings.Fields(local.Replace(strings.Join(args, " "))))
		require.NoError(t, err, args)
		if serve, ok := reflect.TypeAssert[serveCommand](parsed.Selected().Target); ok {
			assert.NoError(t, serve.Check(), args)
			assert.Equal(t, configFile != "", serve.PublicURL != "", "whether the file was read")
		}
	}
}

func documents[D any](t *testing.T, pattern string) (all []D) {
	for path, content := range read(t, pattern) {
		for decoder := yaml.NewDecoder(strings.NewReader(content)); ; {
			var document D
			err := decoder.Decode(&document)
			if errors.Is(err, io.EOF) {
				break
			}
			require.NoError(t, err, path)
			all = append(all, document)
		}
	}
	return all
}

func TestTheComposeFileUsesRealSettings(t *testing.T) {
	type file struct {
		Services map[string]struct {
			Image       string
			Command     []string
			Environment map[string]string
		}
	}
	d := deployment{variables: map[string]string{}}
	for _, service := range documents[file](t, "deploy/compose/compose.yaml")[0].Services {
		if service.Image == "tidings" && service.Command != nil {
			d.commands = append(d.commands, service.Command)
			maps.Copy(d.variables, service.Environment)
		}
	}
	d.accept(t, 5, "compose/tidings.toml")
}

func TestTheKubernetesManifestsUseRealSettings(t *testing.T) {
	type container struct {
		Args []string
		Env  []struct{ Name, Value string }
	}
	type object struct {
		Spec struct {
			Template struct {
				Spec struct{ Containers []container }
			}
		}
	}
	d := deployment{variables: map[string]string{}}
	for _, object := range documents[object](t, "deploy/kubernetes/*/*.yaml") {
		for _, container := range object.Spec.Template.Spec.Containers {
			if container.Args != nil {
				d.commands = append(d.commands, container.Args)
			}
			for _, variable := range container.Env {
				d.variables[variable.Name] = variable.Value
			}
		}
	}
	d.accept(t, 3, "kubernetes/example/tidings.toml")
}

// matches returns the first group of each line of a file under deploy/ that matches.
func matches(t *testing.T, path, line string) (groups []string) {
	content, err := os.ReadFile(filepath.Join("../../deploy", path))
	require.NoError(t, err)
	for _, match := range regexp.MustCompile("(?m)^"+line+"$").FindAllStringSubmatch(string(content), -1) {
		groups = append(groups, match[1])
	}
	return groups
}

func assignments(lines []string) map[string]string {
	variables := map[string]string{}
	for assignment := range strings.FieldsSeq(strings.Join(lines, " ")) {
		name, value, _ := strings.Cut(assignment, "=")
		variables[name] = value
	}
	return variables
}

func TestTheDockerfileUsesRealSettings(t *testing.T) {
	d := deployment{variables: assignments(matches(t, "Dockerfile", "ENV (.*)"))}
	for _, list := range matches(t, "Dockerfile", "CMD (.*)") {
		var args []string
		require.NoError(t, json.Unmarshal([]byte(list), &args))
		d.commands = append(d.commands, args)
	}
	d.accept(t, 1, "")
}

func TestTheSystemdUnitUsesRealSettings(t *testing.T) {
	const unit = "systemd/tidings.service"
	d := deployment{variables: assignments(matches(t, unit, "Environment=(.*)"))}
	for _, line := range matches(t, unit, `Exec\w+=\S+/tidings (.*)`) {
		d.commands = append(d.commands, strings.Fields(line))
	}
	d.accept(t, 1, "systemd/tidings.toml")
}
