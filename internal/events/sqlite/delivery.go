package sqlite

import (
	"context"
	"time"

	"tidings/internal/events"
	"tidings/internal/sqlitedb"
)

// delivery is a claimed row of the messages table.
type delivery struct {
	queue    *Queue
	consumer string
	row      int64
	event    events.Event
	attempt  int
}

func (d delivery) Event() events.Event { return d.event }

func (d delivery) Attempt() int { return d.attempt }

func (d delivery) Ack(ctx context.Context) error {
	_, err := d.queue.db.Exec(ctx, "DELETE FROM messages WHERE id = ?", d.row)
	return err
}

func (d delivery) Retry(ctx context.Context, after time.Duration) error {
	due := d.queue.now().Add(after)
	if _, err := d.queue.db.Exec(ctx, "UPDATE messages SET claimed = FALSE, due_at = ? WHERE id = ?", sqlitedb.Time(&due), d.row); err != nil {
		return err
	}
	return d.queue.arrived.Signal(ctx, d.consumer)
}

func (d delivery) Bury(ctx context.Context, cause string) error {
	return d.queue.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		_, err := tx.Exec("INSERT INTO dead_letters SELECT id, consumer, event, ? FROM messages WHERE id = ?", cause, d.row)
		if err == nil {
			_, err = tx.Exec("DELETE FROM messages WHERE id = ?", d.row)
		}
		return err
	})
}
