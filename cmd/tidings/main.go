// Command tidings serves the backend of a social product, and works on its stores.
package main

import (
	"context"
	"log/slog"
	"os"
	"os/signal"
	"reflect"
	"slices"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
	"github.com/willabides/kongplete"

	"tidings/internal/app"
	"tidings/internal/config"
	"tidings/internal/telemetry"
)

type commands struct {
	Serve   serveCommand   `cmd:"" help:"Serve the API."`
	Doctor  doctorCommand  `cmd:"" help:"Check the settings, each store and FFmpeg, and say how to mend what fails."`
	Gateway gatewayCommand `cmd:"" help:"Serve the gateway alone over any supergraph, with no stores and no login."`
	Plan    planCommand    `cmd:"" help:"Print the fetches that would answer an operation, and its cost."`
	Import  struct {
		Graph importCommand `cmd:"" help:"Add accounts and follows from an edge list. Node N becomes the account userN."`
	} `cmd:"" help:"Bring data in."`
	Jobs struct {
		Run jobCommand `cmd:"" help:"Run a batch job."`
	} `cmd:"" help:"Work on derived data."`
	Evaluate struct {
		Graph evaluateCommand `cmd:"" help:"Hide some edges of a graph, and show how many the recommender and its baselines find. It uses no store."`
	} `cmd:"" help:"Measure the recommender."`
	Queue struct {
		Status queueStatusCommand `cmd:"" default:"withargs" help:"Show how much is waiting where and for how long, and the dead letters."`
		Replay queueReplayCommand `cmd:"" help:"Queue the dead letters again, or some of them."`
	} `cmd:"" help:"Look after the event queue."`
	Backup  backupCommand   `cmd:"" help:"Write all of a site's data to one file, while it runs or not."`
	Restore restoreCommand  `cmd:"" help:"Fill empty stores, of any kind, from a backup."`
	Partner partnerCommands `cmd:"" help:"Look after partners and the site's own apps."`
	Account accountCommands `cmd:"" help:"Look after accounts, roles and invitations."`
	OAuth   oauthCommands   `cmd:"" name:"oauth" help:"Look after the OAuth provider's apps and keys."`
	Secrets secretsCommands `cmd:"" help:"Look after the secrets file."`
	Schema  struct {
		Check schemaCheckCommand `cmd:"" help:"Name the published operations that a schema would break, and fail if there is one."`
	} `cmd:"" help:"Prepare a change to the schema."`
	Completion completionCommand `cmd:"" help:"Print the script with which a shell completes commands and flags."`
	Version    versionCommand    `cmd:"" help:"Print the version."`

	VersionFlag kong.VersionFlag `name:"version" hidden:""`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.
	if len(os.Args) == 1 {
		os.Args = append(os.Args, "--help")
	}
	if err := parse(ctx)(); err != nil {
		newParser().FatalIfErrorf(err)
	}
}

// parse returns the command to run. If that has no need of the parser it does not hold it, for the model of
// every command's flags would be half of an idle server's heap.
func parse(ctx context.Context) func() error {
	parser := newParser(kong.BindTo(ctx, (*context.Context)(nil)))
	kongplete.Complete(parser) // If a shell is asking, this answers it and exits.
	shortenHelp(parser.Model)
	command, err := parser.Parse(os.Args[1:])
	parser.FatalIfErrorf(err)
	if plain, ok := reflect.TypeAssert[interface{ Run(context.Context) error }](command.Selected().Target.Addr()); ok {
		return func() error { return plain.Run(ctx) }
	}
	return func() error { return command.Run() }
}

func newParser(more ...kong.Option) *kong.Kong {
	return kong.Must(new(commands), slices.Concat(helpOptions(), more, []kong.Option{
		kong.Name("tidings"), kong.Vars{"version": describeBuild()}, config.Variables(),
	})...)
}

func options(logs config.Logs) app.Options {
	quiet := logs
	quiet.LogLevel = max(logs.LogLevel, slog.LevelWarn)
	// The OAuth library can be given no other logger, and below this level only lists its routes.
	slog.SetDefault(telemetry.NewLogger(os.Stderr, quiet))
	return app.Options{Log: telemetry.NewLogger(os.Stderr, logs), Out: os.Stdout, Now: time.Now}
}
