package main

import (
	"fmt"

	"github.com/alecthomas/kong"
)

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"One of ${enum}."`
}

// Each script has the shell run tidings with the line so far in COMP_LINE, and offer files if that prints nothing.
func (c completionCommand) Run(ctx *kong.Context) error {
	const bash = "complete -o default -C tidings tidings"
	_, err := fmt.Fprintln(ctx.Stdout, map[string]string{
		"bash": bash,
		"zsh":  "(( $+functions[compdef] )) || { autoload -U compinit && compinit }\nautoload -U bashcompinit && bashcompinit\n" + bash,
		"fish": `function __tidings_complete
    COMP_LINE=(commandline -cp) tidings | string match -r '.+'
    or __fish_complete_path (commandline -ct)
end
complete -c tidings -f -a '(__tidings_complete)'`,
	}[c.Shell])
	return err
}
