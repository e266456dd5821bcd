package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"tidings/internal/app"
	"tidings/internal/config"
)

type serveCommand struct {
	config.Config `embed:""`
}

func (c serveCommand) Run(ctx context.Context) error {
	listener, url, err := app.Listen(c.Listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	c.PublicURL = cmp.Or(c.PublicURL, url)
	site, err := app.Open(ctx, c.Config, options(c.LogLevel))
	if err != nil {
		return err
	}
	return errors.Join(site.Serve(ctx, listener, os.Stdout), site.Close())
}

type gatewayCommand struct {
	Supergraph string            `required:"" type:"existingfile" placeholder:"FILE" help:"The composed supergraph."`
	Listen     string            `default:"127.0.0.1:7480" placeholder:"ADDR" help:"Address to serve on (default: ${default})."`
	Subgraphs  map[string]string `name:"subgraph" mapsep:"," placeholder:"NAME=URL" help:"Where to find a subgraph, instead of the supergraph's URL for it."`
	LogLevel   slog.Level        `default:"info" help:"Least level to log: debug, info, warn or error."`
}

func (c gatewayCommand) Run(ctx context.Context) error {
	supergraph, err := os.ReadFile(c.Supergraph)
	if err != nil {
		return err
	}
	router, err := app.NewRouter(string(supergraph), c.Subgraphs, options(c.LogLevel).Log)
	if err != nil {
		return fmt.Errorf("%s: %w", c.Supergraph, err)
	}
	listener, url, err := app.Listen(c.Listen)
	if err != nil {
		return err
	}
	fmt.Println("Tidings is serving at", url)
	return router.Serve(ctx, listener)
}
