// Package sqlite owns the embedded outbox and queue.
package sqlite

import (
	"context"
	"embed"

	"tidings/internal/bus"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/sqlitedb"
)

//go:embed migrations
var migrations embed.FS

// Outbox is the events.Outbox in a store's own file.
type Outbox struct {
	db        *sqlitedb.DB
	committed bus.Bell
}

// OpenOutbox brings the outbox table of the file up to date.
func OpenOutbox(ctx context.Context, db *sqlitedb.DB) (*Outbox, error) {
	return &Outbox{db: db, committed: bus.NewBell()}, db.Migrate(ctx, "outbox", migrations, "migrations/outbox")
}

// Record adds an event to the write that causes it.
func (o *Outbox) Record(tx *sqlitedb.Tx, event events.Event) error {
	tx.OnCommit(o.committed.Ring)
	event.Trace = events.TraceOf(tx.Caller())
	_, err := tx.Exec("INSERT INTO outbox (id, event) VALUES (?, ?)", event.ID, sqlitedb.JSON(&event))
	return err
}

// Unsent implements events.Outbox.
func (o *Outbox) Unsent(ctx context.Context, limit int) ([]events.Event, error) {
	return sqlitedb.All(ctx, o.db, func(e *events.Event) []any { return []any{sqlitedb.JSON(e)} },
		"SELECT event FROM outbox ORDER BY id LIMIT +?", limit)
}

// MarkSent implements events.Outbox.
func (o *Outbox) MarkSent(ctx context.Context, sent []id.ID) error {
	_, err := o.db.Exec(ctx, "DELETE FROM outbox WHERE id IN (SELECT value FROM json_each(?))", sqlitedb.JSON(&sent))
	return err
}

// Depth implements events.Outbox.
func (o *Outbox) Depth(ctx context.Context) (int, error) {
	depth, _, err := sqlitedb.One(ctx, o.db, sqlitedb.Single[int], "SELECT count(*) FROM outbox")
	return depth, err
}

// Oldest implements events.Outbox.
func (o *Outbox) Oldest(ctx context.Context) (id.ID, error) {
	event, _, err := sqlitedb.One(ctx, o.db, sqlitedb.Single[id.ID], "SELECT id FROM outbox ORDER BY id LIMIT 1")
	return event, err
}

// Committed implements events.Outbox.
func (o *Outbox) Committed() <-chan struct{} { return o.committed }
