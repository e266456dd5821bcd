// Package app owns the wiring: it opens the stores that the settings name, links the subgraphs'
// services to one another, and runs the roles of this process.
package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"tidings/internal/config"
	"tidings/internal/events"
	"tidings/internal/secrets"
)

// Options are what a process, or a test, gives an App besides its settings.
type Options struct {
	Log *slog.Logger
	Now func() time.Time
	// OnStoreCall, if set, is told of each call to a store, with its caller's context.
	OnStoreCall func(context.Context)
}

// App is one process's view of a site.
type App struct {
	Options
	config    config.Config
	secrets   secrets.Secrets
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
	if err := a.open(ctx); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

func (a *App) open(ctx context.Context) (err error) {
	if a.secrets, err = loadSecrets(a.config); err != nil {
		return err
	}
	if err := a.stores.open(ctx, a.config, a.Options); err != nil {
		return err
	}
	a.services = a.link()
	a.consumers = append(a.services.consumers(), a.stores.purgers(a.config)...)
	if a.config.Stores.Queue == config.ActiveMQBackend {
		return a.stores.connectActiveMQ(a.config, a.Options, a.consumers)
	}
	return nil
}

// loadSecrets never makes a file that the settings name: on a node where it is missing, a new
// secret would reject the tokens of all the others.
func loadSecrets(cfg config.Config) (secrets.Secrets, error) {
	if cfg.SecretsFile != "" {
		return secrets.Load(cfg.SecretsFile)
	}
	if err := os.MkdirAll(cfg.Data, 0o700); err != nil {
		return secrets.Secrets{}, fmt.Errorf("make the data folder: %w", err)
	}
	return secrets.Ensure(filepath.Join(cfg.Data, "secrets.json"))
}

// Close closes the stores.
func (a *App) Close() error { return a.stores.close() }
