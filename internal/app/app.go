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
	"tidings/internal/secrets"
)

// Options are what a process, or a test, gives an App besides its settings.
type Options struct {
	Log *slog.Logger
	Now func() time.Time
	// OnStoreCall, if set, is told of each call to a store, with its caller's context.
	OnStoreCall func(ctx context.Context, store string)
}

// App is one process's view of a site.
type App struct {
	Options
	config   config.Config
	secrets  secrets.Secrets
	stores   *stores
	services *services
}

// Open opens the site's stores, bringing their formats up to date.
func Open(ctx context.Context, cfg config.Config, options Options) (*App, error) {
	if err := cfg.Check(); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(cfg.Data, 0o700); err != nil {
		return nil, fmt.Errorf("make the data folder: %w", err)
	}
	a := &App{Options: options, config: cfg, stores: new(stores)}
	var err error
	if a.secrets, err = secrets.Ensure(filepath.Join(cfg.Data, "secrets.json")); err != nil {
		return nil, err
	}
	if err := a.stores.open(ctx, cfg, options); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	a.services = a.link()
	return a, nil
}

// Close closes the stores.
func (a *App) Close() error { return a.stores.close() }
