package main

import (
	"strings"

	"github.com/alecthomas/kong"
)

// examples are shown in each command's help, by its path.
var examples = map[string][]string{
	"": {"tidings serve --demo", "tidings doctor --config site.toml"},
	"serve": {
		"tidings serve --demo",
		"tidings serve --listen :7480 --public-url https://social.example.org",
		"tidings serve --config site.toml --roles worker",
	},
	"doctor":          {"tidings doctor", "tidings doctor --config site.toml --timeout 1m"},
	"gateway":         {"tidings gateway --supergraph supergraph.graphqls --listen :4000"},
	"plan":            {"tidings plan '{ me { handle followerCount } }'"},
	"import graph":    {"tidings import graph edges.txt --undirected --password PASSWORD"},
	"jobs run":        {"tidings jobs run reindex --config site.toml"},
	"queue":           {"tidings queue status", "tidings queue replay --consumer media.process"},
	"backup":          {"tidings backup site.tar.gz", "tidings backup - --config site.toml | age -r RECIPIENT > site.tar.gz.age"},
	"restore":         {"tidings restore site.tar.gz --data new-data --secrets-file secrets.json", "tidings restore site.tar.gz --verify-only"},
	"partner":         {"tidings partner create acme", "tidings partner publish acme manifest.json", "tidings partner usage acme --days 7"},
	"partner create":  {"tidings partner create acme --scope read --scope search --quota 100000"},
	"partner webhook": {"tidings partner webhook set acme --url https://acme.example.org/hook"},
	"account":         {"tidings account create operator --role admin", "tidings account invite --uses 10"},
	"secrets":         {"tidings secrets create --secrets-file secrets.json", "tidings secrets rotate --after 30m"},
	"completion": {
		"source <(tidings completion bash)  # in ~/.bashrc",
		"source <(tidings completion zsh)   # in ~/.zshrc",
		"tidings completion fish | source   # in ~/.config/fish/config.fish",
	},
}

func helpOptions() []kong.Option {
	return []kong.Option{
		kong.Description("The backend of a social product, behind one GraphQL API."),
		kong.HelpOptions{Compact: true, NoExpandSubcommands: true, FlagsLast: true, WrapUpperBound: 120},
		kong.ValueFormatter(describe),
		kong.PostBuild(func(k *kong.Kong) error { explain(k.Model.Node); return nil }),
	}
}

// describe adds a flag's variable to its help, and its default where a placeholder hides that.
func describe(value *kong.Value) string {
	help := value.Help
	if value.Enum != "" {
		help = strings.ReplaceAll(help, value.Enum, strings.ReplaceAll(value.Enum, ",", ", "))
	}
	if value.Default != "" && value.Tag.PlaceHolder != "" && !strings.Contains(help, "default") {
		help += " Default: " + value.Default + "."
	}
	for _, variable := range value.Tag.Envs {
		help += " [$" + variable + "]"
	}
	return help
}

// explain adds the longer help to a command and those under it.
func explain(command *kong.Node) {
	var paragraphs []string
	if command.Detail != "" {
		paragraphs = append(paragraphs, command.Detail)
	}
	for _, flag := range command.Flags {
		if flag.Name == "config" && command.Name == "serve" {
			paragraphs = append(paragraphs, "Each flag is also a variable and a key of the TOML file, and they win in that order: "+
				"--feed-push-limit, TIDINGS_FEED_PUSH_LIMIT, and push_limit under [feed].")
		} else if flag.Name == "config" {
			paragraphs = append(paragraphs, "It also takes the settings that tidings serve --help lists. Give it the same as the site.")
		}
	}
	if lines := examples[command.Path()]; lines != nil {
		paragraphs = append(paragraphs, "Examples:", "\t"+strings.Join(lines, "\n\t"))
	}
	command.Detail = strings.Join(paragraphs, "\n\n")
	for _, child := range command.Children {
		explain(child)
	}
}

// shortenHelp lists the grouped settings under serve alone. Other commands still take them.
func shortenHelp(commands *kong.Application) {
	for _, command := range commands.Leaves(false) {
		for _, flag := range command.Flags {
			flag.Hidden = flag.Hidden || flag.Group != nil && command.Name != "serve"
		}
	}
}
