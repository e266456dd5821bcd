package sqlitedb

import (
	"context"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
)

// Migrate brings one set of tables up to date from the goose files in the folder dir. A file can
// hold several sets, each versioned under its own name. One written by a later release is refused.
func (db *DB) Migrate(ctx context.Context, name string, files fs.FS, dir string) error {
	if err := db.migrate(ctx, name, files, dir); err != nil {
		return fmt.Errorf("migrate the %s tables in %s: %w", name, db.path, err)
	}
	return nil
}

func (db *DB) migrate(ctx context.Context, name string, files fs.FS, dir string) error {
	files, err := fs.Sub(files, dir)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, db.writers, files,
		goose.WithTableName(name+"_migrations"), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	stored, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if stored > known {
		return fmt.Errorf("they have format %d, and this release knows formats up to %d: upgrade Tidings", stored, known)
	}
	_, err = provider.Up(ctx)
	return err
}
