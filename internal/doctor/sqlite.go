package doctor

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"
	_ "modernc.org/sqlite" // The driver.
)

// Formats is the version of each set of tables in a SQLite file.
type Formats map[string]int

// SQLite checks a file's formats against those that this release would give it, and then its pages.
// If the site has been started, the file should exist.
func SQLite(path string, started bool, current func() (Formats, error)) Check {
	const restore = "Stop the site, and restore it from a backup."
	return Check{filepath.Base(path), func(ctx context.Context) Finding {
		switch err := unix.Access(path, unix.R_OK|unix.W_OK); {
		case missing(path) && started:
			return Warn("is missing beside the site's other files, and will be made empty", "Unless that store is new, put the file back before the site starts.")
		case missing(path):
			return Fine("will be made on first use")
		case err != nil:
			return Fail(fmt.Errorf("cannot write to %s: %w", path, err), ownership)
		}
		stored, err := ReadFormats(ctx, path)
		if err != nil {
			return Fail(err, restore)
		}
		known, err := current()
		if err != nil {
			return Fail(err, "See that the temporary folder, which TMPDIR names, can be written to.")
		}
		for tables, format := range stored {
			if format > known[tables] {
				return Fail(fmt.Errorf("a later release has written the %s tables", tables), "Upgrade Tidings.")
			}
		}
		var verdict string
		err = withFile(path, func(db *sql.DB) error { return db.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&verdict) })
		if deadline, limited := ctx.Deadline(); err != nil && limited && time.Now().After(deadline) {
			return Warn("opens, but there was no time to read all of it", "Allow longer with --timeout.")
		}
		if err != nil || verdict != "ok" {
			return Fail(errors.Join(errors.New(strings.TrimSpace("it is damaged "+verdict)), err), restore)
		}
		for tables, format := range known {
			if stored[tables] < format {
				return Fine("is sound, and will be migrated at the next start")
			}
		}
		return Fine("is sound")
	}}
}

// ReadFormats returns a file's Formats.
func ReadFormats(ctx context.Context, path string) (Formats, error) {
	formats := Formats{}
	return formats, withFile(path, func(db *sql.DB) error {
		var names sql.NullString
		if err := db.QueryRowContext(ctx, `SELECT group_concat(name, ' ') FROM sqlite_schema WHERE type = 'table' AND name GLOB '*_migrations'`).Scan(&names); err != nil {
			return err
		}
		for name := range strings.FieldsSeq(names.String) {
			var format int
			if err := db.QueryRowContext(ctx, fmt.Sprintf("SELECT coalesce(max(version_id), 0) FROM %q", name)).Scan(&format); err != nil {
				return err
			}
			formats[strings.TrimSuffix(name, "_migrations")] = format
		}
		return nil
	})
}

func withFile(path string, read func(*sql.DB) error) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	query := "mode=ro&_pragma=busy_timeout(2000)"
	if missing(path + "-wal") {
		query += "&immutable=1" // Nobody has it open, and even a reader would leave a log beside it.
	}
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: query}).String())
	if err != nil {
		return err
	}
	return errors.Join(read(db), db.Close())
}
