package sqlite

import (
	"cmp"
	"context"
	"time"

	"tidings/internal/id"
	"tidings/internal/live"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/notifications"
)

// Append implements notifications.Log.
func (s *Store) Append(ctx context.Context, recipient id.ID, at time.Time, changes []notifications.Change) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		for _, c := range changes {
			if _, err := tx.Exec("INSERT INTO heads (recipient_id, sequence) VALUES (?, 1) ON CONFLICT DO UPDATE SET sequence = sequence + 1", recipient); err != nil {
				return err
			}
			_, err := tx.Exec(`
				REPLACE INTO changes (recipient_id, subject, kind, sequence, appended_at)
				SELECT recipient_id, ?, ?, sequence, ? FROM heads WHERE recipient_id = ?`, c.Subject, c.Kind, sqlitedb.Time(&at), recipient)
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// Head implements notifications.Log.
func (s *Store) Head(ctx context.Context, recipient id.ID) (live.Mark, error) {
	mark, _, err := sqlitedb.One(ctx, s.db, func(m *live.Mark) []any { return []any{&m.Epoch, &m.Sequence} },
		"SELECT epoch, coalesce((SELECT sequence FROM heads WHERE recipient_id = ?), 0) FROM change_log", recipient)
	return mark, err
}

// Changes implements notifications.Log.
func (s *Store) Changes(ctx context.Context, recipient id.ID, after int64, limit int) ([]notifications.Change, error) {
	changes, err := sqlitedb.All(ctx, s.db, func(c *notifications.Change) []any { return []any{&c.Sequence, &c.Subject, &c.Kind} },
		"SELECT sequence, subject, kind FROM changes WHERE recipient_id = ? AND sequence > ? ORDER BY sequence LIMIT +?", recipient, after, limit)
	if err != nil {
		return nil, err
	}
	// Looking afterwards also catches a trim that ran during the read.
	trimmed, _, err := sqlitedb.One(ctx, s.db, sqlitedb.Single[int64], "SELECT trimmed FROM heads WHERE recipient_id = ?", recipient)
	if err != nil || after < trimmed {
		return nil, cmp.Or(err, live.ErrTrimmed)
	}
	return changes, nil
}

// Trim implements notifications.Log.
func (s *Store) Trim(ctx context.Context, before time.Time) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		_, err := tx.Exec(`
			UPDATE heads SET trimmed = max(trimmed, old.last)
			FROM (SELECT recipient_id, max(sequence) AS last FROM changes INDEXED BY changes_by_age WHERE appended_at < ? GROUP BY recipient_id) AS old
			WHERE heads.recipient_id = old.recipient_id`, sqlitedb.Time(&before))
		if err == nil {
			_, err = tx.Exec("DELETE FROM changes WHERE appended_at < ?", sqlitedb.Time(&before))
		}
		return err
	})
}
