package main

import (
	"cmp"
	"context"
	"errors"
	"os"

	"tidings/internal/app"
	"tidings/internal/config"
)

type serveCommand struct {
	config.Config `embed:""`
}

func (c serveCommand) Run(ctx context.Context) error {
	tuneMemory(ctx, c.Monitoring)
	listener, url, err := app.Listen(c.Listen, c.TLS)
	if err != nil {
		return err
	}
	defer listener.Close()
	c.PublicURL = cmp.Or(c.PublicURL, url)
	site, err := app.Open(ctx, c.Config, options(c.Logs))
	if err != nil {
		return err
	}
	return errors.Join(site.Serve(ctx, listener, os.Stdout), site.Close())
}

type gatewayCommand struct {
	config.Router `embed:""`
}

func (c gatewayCommand) Run(ctx context.Context) error {
	tuneMemory(ctx, c.Monitoring)
	listener, url, err := app.Listen(c.Listen, c.TLS)
	if err != nil {
		return err
	}
	defer listener.Close()
	return app.Route(ctx, c.Router, options(c.Logs), listener, url, os.Stdout)
}
