package sqlite

import (
	"context"
	"slices"
	"time"

	"tidings/internal/bus"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/sqlitedb"
)

// claimTime is how long a delivery may stay unsettled before it is made again. It matters only
// when settling fails: a restart releases every claim.
const claimTime = 15 * time.Minute

// Queue is the embedded events.Queue. One process at a time may have it open.
type Queue struct {
	db      *sqlitedb.DB
	now     func() time.Time
	arrived *bus.Local // By consumer.
}

// OpenQueue brings the queue's tables up to date, and releases what the last process had in hand.
func OpenQueue(ctx context.Context, db *sqlitedb.DB, now func() time.Time) (*Queue, error) {
	if err := db.Migrate(ctx, "queue", migrations, "migrations/queue"); err != nil {
		return nil, err
	}
	_, err := db.Exec(ctx, "UPDATE messages SET due_at = 0, claimed = FALSE WHERE claimed")
	return &Queue{db: db, now: now, arrived: bus.NewLocal()}, err
}

// Send implements events.Queue.
func (q *Queue) Send(ctx context.Context, messages []events.Message) error {
	err := q.db.Write(ctx, func(tx *sqlitedb.Tx) error { return insert(tx, messages, q.now()) })
	if err != nil {
		return err
	}
	return q.announce(ctx, messages)
}

func insert(tx *sqlitedb.Tx, messages []events.Message, due time.Time) error {
	for _, m := range messages {
		_, err := tx.Exec("INSERT INTO messages (consumer, event, due_at) VALUES (?, ?, ?)",
			m.Consumer, sqlitedb.JSON(&m.Event), sqlitedb.Time(&due))
		if err != nil {
			return err
		}
	}
	return nil
}

func (q *Queue) announce(ctx context.Context, messages []events.Message) error {
	consumers := make([]string, len(messages))
	for i, m := range messages {
		consumers[i] = m.Consumer
	}
	slices.Sort(consumers)
	return q.arrived.Signal(ctx, slices.Compact(consumers)...)
}

// Receive implements events.Queue.
func (q *Queue) Receive(ctx context.Context, consumer string, limit int) ([]events.Delivery, error) {
	arrived := bus.NewBell()
	defer q.arrived.Watch(arrived, consumer)()
	for {
		due, waiting, err := sqlitedb.One(ctx, q.db, func(t *time.Time) []any { return []any{sqlitedb.Time(t)} },
			"SELECT due_at FROM messages WHERE consumer = ? ORDER BY due_at LIMIT 1", consumer)
		if err != nil {
			return nil, err
		}
		wait := claimTime
		if waiting {
			wait = min(due.Sub(q.now()), time.Second) // The clock may be set meanwhile, which a timer does not follow.
		}
		if wait <= 0 {
			if claimed, err := q.claim(ctx, consumer, limit); err != nil || len(claimed) > 0 {
				return claimed, err
			}
			continue
		}
		select {
		case <-arrived:
		case <-time.After(wait):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (q *Queue) claim(ctx context.Context, consumer string, limit int) ([]events.Delivery, error) {
	var rows []delivery
	// SQLite plans for the value of a bare parameter in LIMIT, and so prepares again whenever that is bound.
	err := q.db.Write(ctx, func(tx *sqlitedb.Tx) (err error) {
		now := q.now()
		rows, err = sqlitedb.All(ctx, tx, func(d *delivery) []any { return []any{&d.row, sqlitedb.JSON(&d.event), &d.attempt} }, `
			UPDATE messages SET claimed = TRUE, attempts = attempts + 1, due_at = ?
			WHERE id IN (SELECT id FROM messages WHERE consumer = ? AND due_at <= ? ORDER BY due_at, id LIMIT +?)
			RETURNING id, event, attempts`,
			sqlitedb.Time(new(now.Add(claimTime))), consumer, sqlitedb.Time(&now), limit)
		return err
	})
	if err != nil {
		return nil, err
	}
	claimed := make([]events.Delivery, len(rows))
	for i, d := range rows {
		d.queue, d.consumer = q, consumer
		claimed[i] = d
	}
	return claimed, nil
}

// Depth implements events.Queue.
func (q *Queue) Depth(ctx context.Context) (int, error) {
	depth, _, err := sqlitedb.One(ctx, q.db, sqlitedb.Single[int], "SELECT count(*) FROM messages")
	return depth, err
}

// Loads implements events.Queue.
func (q *Queue) Loads(ctx context.Context) ([]events.Load, error) {
	type row struct {
		events.Load
		first id.ID
	}
	rows, err := sqlitedb.All(ctx, q.db, func(r *row) []any { return []any{&r.Name, &r.Depth, &r.first} },
		"SELECT consumer, count(*), min(event ->> 'id') FROM messages GROUP BY consumer ORDER BY consumer")
	var loads []events.Load
	for _, r := range rows {
		r.Oldest = r.first.Time()
		loads = append(loads, r.Load)
	}
	return loads, err
}

// DeadLetters implements events.Queue.
func (q *Queue) DeadLetters(ctx context.Context, limit int) ([]events.DeadLetter, error) {
	return sqlitedb.All(ctx, q.db, func(d *events.DeadLetter) []any { return []any{&d.Consumer, sqlitedb.JSON(&d.Event), &d.Cause} },
		"SELECT consumer, event, cause FROM dead_letters ORDER BY id LIMIT ?", limit)
}

// Redact implements events.Queue.
func (q *Queue) Redact(ctx context.Context, account id.ID) error {
	naming, err := sqlitedb.Map[int64](ctx, q.db, func(e *events.Event) []any { return []any{sqlitedb.JSON(e)} },
		"SELECT id, event FROM dead_letters WHERE instr(event, ?)", account)
	for row, event := range naming {
		if rest, kept := event.Without(account); kept {
			_, err = q.db.Exec(ctx, "UPDATE dead_letters SET event = ?, cause = replace(cause, ?, '') WHERE id = ?", sqlitedb.JSON(&rest), account, row)
		} else {
			_, err = q.db.Exec(ctx, "DELETE FROM dead_letters WHERE id = ?", row)
		}
		if err != nil {
			return err
		}
	}
	return err
}

// Replay implements events.Queue.
func (q *Queue) Replay(ctx context.Context, only events.Selection) (int, error) {
	var messages []events.Message
	err := q.db.Write(ctx, func(tx *sqlitedb.Tx) (err error) {
		messages, err = sqlitedb.All(ctx, tx, func(m *events.Message) []any { return []any{&m.Consumer, sqlitedb.JSON(&m.Event)} },
			"DELETE FROM dead_letters WHERE ? IN ('', consumer) AND ? IN ('', event ->> 'id') RETURNING consumer, event", only.Consumer, only.Event)
		if err != nil {
			return err
		}
		return insert(tx, messages, q.now())
	})
	if err != nil {
		return 0, err
	}
	return len(messages), q.announce(ctx, messages)
}
