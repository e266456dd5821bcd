// Package sqlitedb owns how Tidings runs a SQLite file: a pool of readers, one writer that groups
// commits, and versioned migrations. It holds no tables of its own.
package sqlitedb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	_ "modernc.org/sqlite" // The driver.

	"tidings/internal/backend"
)

// Options are the optional parts of a DB.
type Options struct {
	// Observer is told of each read and each write.
	Observer backend.Observer
}

// DB is one SQLite file.
type DB struct {
	path    string
	options Options
	readers *sql.DB
	reads   sync.Map // Prepared statements, by their text.
	writers *sql.DB
	writer  *writer
	log     sync.Mutex // A snapshot needs the log, so whatever empties it waits.
}

// Open opens the file, creating it if need be.
func Open(ctx context.Context, path string, options Options) (*DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// synchronous=FULL syncs the log at every commit, which is what makes an acknowledged write durable.
	// secure_delete overwrites what is deleted or replaced, which would otherwise stay in free space.
	writers, err := connect(path, "journal_mode(WAL)", "synchronous(FULL)", "secure_delete(ON)", "foreign_keys(ON)", "journal_size_limit(67108864)")
	if err != nil {
		return nil, err
	}
	writers.SetMaxIdleConns(0) // The writer holds its connection; migrations borrow another.
	w, err := startWriter(ctx, writers)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), writers.Close())
	}
	readers, err := connect(path, "query_only(ON)")
	if err != nil {
		return nil, errors.Join(err, w.stop(), writers.Close())
	}
	size := max(4, runtime.GOMAXPROCS(0))
	readers.SetMaxOpenConns(size)
	readers.SetMaxIdleConns(size)
	readers.SetConnMaxIdleTime(time.Minute)
	return &DB{path: path, options: options, readers: readers, writers: writers, writer: w}, nil
}

func connect(path string, pragmas ...string) (*sql.DB, error) {
	query := url.Values{"_pragma": append(pragmas, "busy_timeout(10000)", "temp_store(MEMORY)")}
	return sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: query.Encode()}).String())
}

// Close finishes the writes in progress and closes the file.
func (db *DB) Close() error {
	return errors.Join(db.readers.Close(), db.writer.stop(), db.writers.Close())
}

// Ping reports whether the file can be read.
func (db *DB) Ping(ctx context.Context) error { return db.readers.PingContext(ctx) }

func (db *DB) observer() backend.Observer { return db.options.Observer }

func (db *DB) query(ctx context.Context, text string, args []any) (*sql.Rows, error) {
	statement, ok := db.reads.Load(text)
	if !ok {
		prepared, err := db.readers.PrepareContext(ctx, text)
		if err != nil {
			return nil, err
		}
		if statement, ok = db.reads.LoadOrStore(text, prepared); ok {
			_ = prepared.Close()
		}
	}
	return statement.(*sql.Stmt).QueryContext(ctx, args...)
}
