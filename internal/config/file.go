package config

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Variables is the option with which a command line also reads TIDINGS_* variables.
// kong.DefaultEnvars would split names at digits, as in TIDINGS_NEO_4_J_URI.
func Variables() kong.Option {
	return kong.PostBuild(func(k *kong.Kong) error {
		return kong.Visit(k.Model, func(node kong.Visitable, next kong.Next) error {
			if flag, ok := node.(*kong.Flag); ok && flag.Name != "help" {
				flag.Envs = []string{"TIDINGS_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))}
				flag.Tag.Envs = flag.Envs
			}
			return next(nil)
		})
	})
}

// Parse returns the settings that `tidings serve` would have with these flags.
func Parse(flags ...string) (Config, error) {
	var c Config
	parser, err := kong.New(&c, Variables())
	if err != nil {
		return c, err
	}
	if _, err := parser.Parse(flags); err != nil {
		return c, err
	}
	return c, c.Check()
}

// BeforeResolve is kong's hook. It has the file supply each setting that no flag or variable gives.
func (c *Config) BeforeResolve(ctx *kong.Context) error {
	flags := map[string]*kong.Flag{}
	for _, flag := range ctx.Flags() {
		flags[flag.Name] = flag
	}
	path, _ := ctx.FlagValue(flags["config"]).(string)
	if path == "" {
		return nil
	}
	table, err := readTOML(path)
	if err != nil {
		return err
	}
	values := map[string]any{}
	if err := flatten(table, nil, flags, values); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	ctx.AddResolver(kong.ResolverFunc(func(_ *kong.Context, _ *kong.Path, flag *kong.Flag) (any, error) {
		if slices.ContainsFunc(flag.Envs, func(name string) bool { _, set := os.LookupEnv(name); return set }) {
			return nil, nil
		}
		return values[flag.Name], nil
	}))
	return nil
}

func readTOML(path string) (table map[string]any, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	err = toml.NewDecoder(transform.NewReader(file, unicode.BOMOverride(transform.Nop))).Decode(&table)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		return nil, fmt.Errorf("%s, line %d: %w", path, line, err)
	}
	return table, err
}

// flatten files a table's values under their flags' names.
func flatten(table map[string]any, path []string, flags map[string]*kong.Flag, values map[string]any) error {
	for key, value := range table {
		path := append(slices.Clip(path), key)
		name := strings.ToLower(strings.ReplaceAll(strings.Join(path, "-"), "_", "-"))
		switch inner, isTable := value.(map[string]any); {
		case flags[name] != nil && (!isTable || flags[name].IsMap()):
			values[name] = value
			if _, isList := value.([]any); !isList && !isTable {
				values[name] = fmt.Sprint(value) // As a flag would have it, so that 90 is no duration here either.
			}
		case isTable:
			if err := flatten(inner, path, flags, values); err != nil {
				return err
			}
		default:
			return fmt.Errorf("there is no setting called %s", strings.Join(path, "."))
		}
	}
	return nil
}
