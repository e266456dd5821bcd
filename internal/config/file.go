package config

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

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
	if err := CheckVariables(ctx.Model, os.Environ()); err != nil {
		return err
	}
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
func flatten(table map[string]any, path []string, flags map[string]*kong.Flag, values map[string]any) (err error) {
	for _, key := range slices.Sorted(maps.Keys(table)) {
		value, path := table[key], append(slices.Clip(path), key)
		name := flagName(path...)
		switch inner, isTable := value.(map[string]any); {
		case flags[name] != nil && (!isTable || flags[name].IsMap()):
			if values[name] != nil {
				err = errors.Join(err, fmt.Errorf("%s is set twice", Key(flags[name])))
			}
			values[name] = value
			if _, isList := value.([]any); !isList && !isTable {
				values[name] = fmt.Sprint(value) // As a flag would have it, so that 90 is no duration here either.
			}
		case isTable:
			err = errors.Join(err, flatten(inner, path, flags, values))
		default:
			err = errors.Join(err, unknownKey(path, flags))
		}
	}
	return err
}

func flagName(path ...string) string {
	return strings.ToLower(strings.ReplaceAll(strings.Join(path, "-"), "_", "-"))
}

// Key returns what a flag is called in the file, such as feed.push_limit for push_limit under [feed].
func Key(flag *kong.Flag) string {
	name := flag.Name
	if table := strings.TrimSuffix(flag.Tag.Prefix, "-"); table != "" {
		name = table + "." + strings.TrimPrefix(name, flag.Tag.Prefix)
	}
	return strings.ReplaceAll(name, "-", "_")
}

func unknownKey(path []string, flags map[string]*kong.Flag) error {
	given := strings.Join(path, ".")
	var keys []string
	for _, flag := range flags {
		keys = append(keys, Key(flag))
	}
	// A line that is added at the end of a file falls under its last table.
	if flag := flags[flagName(path[len(path)-1])]; flag != nil && nearest(given, keys) == "" {
		return fmt.Errorf("there is no setting called %s: move %s above the first [table]", given, path[len(path)-1])
	}
	return unknown(given, keys)
}
