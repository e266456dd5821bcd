package sqlite

import (
	"context"

	"tidings/internal/backup"
	"tidings/internal/events"
	"tidings/internal/sqlitedb"
)

// Table returns the outbox's events, for its store's backup.
func (o *Outbox) Table(kind backup.Kind[events.Event]) backup.Table[events.Event] {
	return sqlitedb.Mapped(o.db, kind, func(e *events.Event) []any { return []any{sqlitedb.JSON(e)} },
		"SELECT event FROM outbox", "INSERT INTO outbox VALUES (?1 ->> 'id', ?1) ON CONFLICT DO NOTHING")
}

// Backup implements backup.Store. A restored message is due at once, with all its attempts.
func (q *Queue) Backup() backup.Part {
	queued := sqlitedb.Mapped(q.db, backup.QueuedEvents, func(m *backup.QueuedEvent) []any { return []any{&m.Consumer, sqlitedb.JSON(&m.Event)} },
		"SELECT consumer, event FROM messages")
	queued.Load = func(ctx context.Context, records []backup.QueuedEvent) error {
		return q.Send(ctx, backup.Map(records, func(m backup.QueuedEvent) events.Message { return events.Message(m) }))
	}
	return backup.Part{Archived: []string{"messages", "dead_letters"}, Tables: []backup.AnyTable{
		queued,
		sqlitedb.Table(q.db, backup.DeadLetters, "dead_letters", "consumer, event, cause",
			func(d *backup.DeadLetter) []any { return []any{&d.Consumer, sqlitedb.JSON(&d.Event), &d.Cause} }),
	}}
}
