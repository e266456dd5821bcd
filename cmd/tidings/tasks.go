package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"tidings/internal/app"
	"tidings/internal/config"
	"tidings/internal/control"
	"tidings/internal/edgelist"
	"tidings/internal/events"
	"tidings/internal/id"
)

type importCommand struct {
	List          *os.File `arg:"" name:"file" help:"One follow on each line, follower first; plain or gzip; - for standard input."`
	Undirected    bool     `help:"Each line makes both accounts follow each other."`
	Password      string   `placeholder:"P" help:"Password of the new accounts. Without one, nobody can sign in to them."`
	config.Config `embed:""`
}

func (c importCommand) Run(ctx context.Context) error {
	// The whole file is read before any store is touched, so a bad line changes nothing.
	graph, err := edgelist.Read(c.List, c.Undirected)
	if err != nil {
		return fmt.Errorf("%s: %w", c.List.Name(), err)
	}
	return do(ctx, c.Config, control.Task{Import: &control.Import{Graph: graph, Password: c.Password}})
}

type jobCommand struct {
	Name          string `arg:"" enum:"recommend,recount,timelines,reindex,reencrypt,shard" help:"The job. recommend ranks people to follow for every account; recount repairs the stored counts; timelines repairs and rebuilds the home feeds; reindex rebuilds the search index; reencrypt puts stored secrets under the newest key; shard shards the MongoDB collections that already hold data."`
	config.Config `embed:""`
}

func (c jobCommand) Run(ctx context.Context) error {
	return do(ctx, c.Config, control.Task{Job: c.Name})
}

type queueStatusCommand struct {
	config.Config `embed:""`
}

func (c queueStatusCommand) Run(ctx context.Context) error {
	return do(ctx, c.Config, control.Task{QueueStatus: true})
}

type queueReplayCommand struct {
	Event         string `arg:"" optional:"" help:"Only the dead letters of the event with this ID."`
	Consumer      string `placeholder:"NAME" help:"Only the dead letters of this consumer."`
	config.Config `embed:""`
}

func (c queueReplayCommand) Run(ctx context.Context) error {
	if only := (events.Selection{Consumer: strings.TrimSpace(c.Consumer), Event: id.ID(strings.TrimSpace(c.Event))}); only != (events.Selection{}) {
		return do(ctx, c.Config, control.Task{QueueReplayOnly: &only})
	}
	return do(ctx, c.Config, control.Task{QueueReplay: true})
}

func do(ctx context.Context, cfg config.Config, task control.Task) error {
	display := control.NewDisplay(os.Stderr)
	summary, err := app.Do(ctx, cfg, options(cfg.Logs), task, display.Report)
	display.Close()
	if err == nil {
		fmt.Println(summary)
	}
	return err
}
