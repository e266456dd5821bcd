// Package app owns the wiring: it opens the stores that the settings name, links the subgraphs'
// services to one another, and runs the roles of this process.
package app

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"time"

	"tidings/internal/config"
	"tidings/internal/events"
	"tidings/internal/mail"
	"tidings/internal/secrets"
	"tidings/internal/telemetry"
	"tidings/internal/vault"
	"tidings/subgraphs/media"
)

// Options are what a process, or a test, gives an App besides its settings.
type Options struct {
	Log *slog.Logger
	// Out gets the mail of a demo.
	Out io.Writer
	Now func() time.Time
	// OnStoreCall, if set, is told of each call to a store, with its caller's context.
	OnStoreCall func(context.Context)
	// WrapQueue, if set, stands between the relays and workers and their queue.
	WrapQueue func(events.Queue) events.Queue

	telemetry *telemetry.Telemetry // Nil unless the settings ask for metrics or traces.
}

// App is one process's view of a site.
type App struct {
	Options
	config    config.Config
	secrets   secrets.Secrets
	vault     *vault.Vault
	mail      mail.Sender
	ffmpeg    media.FFmpeg
	limits    limits
	stores    *stores
	services  *services
	consumers []events.Consumer
}

// Open opens the site's stores, bringing their formats up to date.
func Open(ctx context.Context, cfg config.Config, options Options) (*App, error) {
	if err := cfg.Check(); err != nil {
		return nil, err
	}
	a := &App{Options: options, config: cfg, stores: new(stores)}
	err := a.open(ctx)
	if err == nil {
		err = a.refuseHalfRestored(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

func (a *App) open(ctx context.Context) (err error) {
	if err := a.monitor(a.config.Monitoring, a.config.Roles...); err != nil {
		return err
	}
	if a.secrets, err = loadSecrets(a.config); err != nil {
		return err
	}
	a.vault = vault.New(a.secrets.DataKeys(), a.Now)
	if a.ffmpeg, err = a.findFFmpeg(); err != nil {
		return err
	}
	if a.mail, err = a.openMail(); err != nil {
		return err
	}
	if err := a.stores.open(ctx, a.config, a.Options); err != nil {
		return err
	}
	a.limits = a.newLimits()
	if a.services, err = a.link(ctx); err != nil {
		return err
	}
	a.consumers = a.stores.purging(a.config, a.services.consumers())
	if a.config.Stores.Queue == config.ActiveMQBackend {
		err = a.stores.connectActiveMQ(a.config, a.Options, a.consumers)
	}
	if a.WrapQueue != nil {
		a.stores.queue = a.WrapQueue(a.stores.queue)
	}
	return err
}

// Close closes the stores, and sends the last traces.
func (a *App) Close() error { return errors.Join(a.stores.close(), a.telemetry.Close()) }
