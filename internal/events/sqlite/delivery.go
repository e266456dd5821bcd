package sqlite

import (
	"context"
	"time"

	"tidings/internal/events"
	"tidings/internal/fault"
	"tidings/internal/sqlitedb"
)

const settlePause = 500 * time.Millisecond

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
	return d.settle(ctx, d.remove)
}

func (d delivery) remove(tx *sqlitedb.Tx) error {
	_, err := tx.Exec("DELETE FROM messages WHERE id = ?", d.row)
	return err
}

func (d delivery) Retry(ctx context.Context, after time.Duration) error {
	due := d.queue.now().Add(after)
	err := d.settle(ctx, func(tx *sqlitedb.Tx) error {
		_, err := tx.Exec("UPDATE messages SET claimed = FALSE, due_at = ? WHERE id = ?", sqlitedb.Time(&due), d.row)
		return err
	})
	if err != nil {
		return err
	}
	return d.queue.arrived.Signal(ctx, d.consumer)
}

func (d delivery) Bury(ctx context.Context, cause string) error {
	return d.settle(ctx, func(tx *sqlitedb.Tx) error {
		_, err := tx.Exec("INSERT INTO dead_letters SELECT id, consumer, event, ? FROM messages WHERE id = ?", cause, d.row)
		if err != nil {
			return err
		}
		return d.remove(tx)
	})
}

// settle waits out a disk that is full, or the message would stay claimed long after there is room again.
func (d delivery) settle(ctx context.Context, change func(*sqlitedb.Tx) error) error {
	for {
		err := d.queue.db.Write(ctx, change)
		if !fault.Is(err, fault.Unavailable) {
			return err
		}
		select {
		case <-time.After(settlePause):
		case <-ctx.Done():
			return err
		}
	}
}
