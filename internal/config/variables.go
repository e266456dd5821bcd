package config

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

const variablePrefix = "TIDINGS_"

// foreign matches the variables that have the prefix and are not settings: those of the project's
// tests, and those that Kubernetes sets for each service whose name starts with tidings.
var foreign = regexp.MustCompile(`^TIDINGS_(TEST\w*|SCREENSHOTS|(\w+_)?(SERVICE_(HOST|PORT\w*)|PORT_\d+_(TCP|UDP|SCTP)\w*))=|^\w+_PORT=(tcp|udp|sctp)://`)

// Variables is the option with which a command line also reads TIDINGS_* variables.
// kong.DefaultEnvars would split names at digits, such as that in neo4j.
func Variables() kong.Option {
	return kong.PostBuild(func(k *kong.Kong) error {
		for _, flag := range allFlags(k.Model.Node) {
			if flag.Name != "help" && flag.Name != "version" {
				flag.Envs = []string{variablePrefix + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))}
				flag.Tag.Envs = flag.Envs
			}
		}
		return nil
	})
}

// CheckVariables refuses each TIDINGS_* variable of an environment that no command reads. It never
// shows a value, which may be a password.
func CheckVariables(commands *kong.Application, environment []string) (err error) {
	var known []string
	for _, flag := range allFlags(commands.Node) {
		known = append(known, flag.Envs...)
	}
	for _, entry := range slices.Sorted(slices.Values(environment)) {
		name, _, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, variablePrefix) && !slices.Contains(known, name) && !foreign.MatchString(entry) {
			err = errors.Join(err, unknown(name, known))
		}
	}
	return err
}

func allFlags(command *kong.Node) []*kong.Flag {
	flags := slices.Clone(command.Flags)
	for _, child := range command.Children {
		flags = append(flags, allFlags(child)...)
	}
	return flags
}
