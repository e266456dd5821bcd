// Command settings prints docs/settings.md, from the flags themselves.
package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"tidings/internal/config"
)

const introduction = `# Settings

<!-- Written by make generate, from internal/config. -->

Each setting is a flag, a variable and a key of the TOML file that '--config' names, and they win in that order.
Every command that uses the stores takes them all. [tidings doctor](running.md#checking-a-site) checks them.

| As a | It is written | A list | Pairs |
|---|---|---|---|
| Flag | '--feed-push-limit 500' | '--roles gateway,worker' | '--subgraph feed=URL,media=URL' |
| Variable | 'TIDINGS_FEED_PUSH_LIMIT=500' | 'TIDINGS_ROLES=gateway,worker' | 'TIDINGS_SUBGRAPH=feed=URL,media=URL' |
| Key | 'push_limit = 500' under '[feed]' | 'roles = ["gateway", "worker"]' | 'feed = "URL"' under '[subgraph]' |

A duration has a unit, as in '90s', '15m' or '48h'. Paths are relative to the working folder.

An unknown flag, key or 'TIDINGS_*' variable is an error, which suggests the nearest name. The exceptions are the variables
that the tests read, and those that Kubernetes sets for a service whose name starts with 'tidings'.
`

func main() {
	fmt.Print(strings.ReplaceAll(introduction, "'", "`"))
	var groups []string
	rows := map[string][]string{}
	site := flags(new(config.Config))
	for _, flag := range site {
		group := cmp.Or(flag.Group, &kong.Group{Title: "Files"}).Title
		if !slices.Contains(groups, group) {
			groups = append(groups, group)
		}
		key := code(config.Key(flag))
		if flag.Name == "config" {
			key = ""
		}
		rows[group] = append(rows[group], row(code("--"+flag.Name), key, code(flag.Default), meaning(flag)))
	}
	for _, group := range groups {
		fmt.Printf("\n## %s\n\n| Flag | Key | Default | Meaning |\n|---|---|---|---|\n%s", group, strings.Join(rows[group], ""))
	}
	fmt.Print("\n## The gateway alone\n\n`tidings gateway` takes these, as flags or variables. It reads no file.\n\n| Flag | Default | Meaning |\n|---|---|---|\n")
	for _, flag := range flags(new(config.Router)) {
		fmt.Print(row(code("--"+flag.Name), code(flag.Default), meaning(flag)))
	}
}

func flags[Settings config.Config | config.Router](settings *Settings) []*kong.Flag {
	return kong.Must(settings, kong.NoDefaultHelp()).Model.Flags
}

func meaning(flag *kong.Flag) string {
	help := strings.Replace(flag.Help, " (default: "+flag.Default+")", "", 1)
	return strings.NewReplacer("|", `\|`, "*", `\*`, "<", "&lt;").Replace(strings.ReplaceAll(help, flag.Enum+".", strings.ReplaceAll(flag.Enum, ",", ", ")+"."))
}

func code(text string) string {
	if text == "" {
		return ""
	}
	return "`" + text + "`"
}

func row(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }
