package sqlitedb

import (
	"context"
	"database/sql"
	"errors"
)

// pinned is the key, in a context, of the transaction that holds a file's snapshot.
type pinned struct{ db *DB }

// Snapshot has Each, with the context that it gives to read, see all the files as they were at one instant.
// Their writers wait only while that is fixed, and meanwhile instant is called. Until read returns, the logs only grow.
func Snapshot(ctx context.Context, files []*DB, instant func() error, read func(context.Context) error) error {
	var pins []*sql.Tx
	for _, db := range files {
		db.log.Lock()
		defer db.log.Unlock()
		// A connection of its own, so that the pool of readers stays whole.
		pool, err := connect(db.path, "query_only(ON)")
		if err != nil {
			return err
		}
		defer pool.Close()
		pin, err := pool.BeginTx(ctx, nil)
		if err != nil {
			return err
		}
		defer func() { _ = pin.Rollback() }()
		pins = append(pins, pin)
	}
	err := pause(ctx, files, func() error {
		err := instant()
		for _, pin := range pins { // A transaction's first read fixes what it sees.
			err = errors.Join(err, pin.QueryRowContext(ctx, "SELECT count(*) FROM sqlite_schema").Scan(new(int)))
		}
		return err
	})
	if err != nil {
		return err
	}
	for i, db := range files {
		ctx = context.WithValue(ctx, pinned{db}, pins[i])
	}
	return read(ctx)
}

// pause calls during while no file can commit.
func pause(ctx context.Context, files []*DB, during func() error) error {
	if len(files) == 0 {
		return during()
	}
	return files[0].Write(ctx, func(*Tx) error { return pause(ctx, files[1:], during) })
}

// Each visits the rows of a query as it reads them.
func Each[T any](ctx context.Context, db *DB, columns Columns[T], text string, visit func(T) error) error {
	query := db.readers.QueryContext
	if pin, ok := ctx.Value(pinned{db}).(*sql.Tx); ok {
		query = pin.QueryContext
	}
	rows, err := query(ctx, text)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var row T
		if err := rows.Scan(columns(&row)...); err != nil {
			return err
		}
		if err := visit(row); err != nil {
			return err
		}
	}
	return rows.Err()
}
