package sqlite

import (
	"cmp"
	"context"
	"math"
	"time"

	"tidings/internal/id"
	"tidings/internal/live"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/feed"
)

// Append implements feed.Log.
func (s *Store) Append(ctx context.Context, at time.Time, changes []feed.Change) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		for _, c := range changes {
			_, err := tx.Exec("INSERT INTO changes (key, kind, actor_id, post_id, appended_at) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
				c.Key, c.Kind, c.ActorID, c.PostID, sqlitedb.Time(&at))
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// Head implements feed.Log.
func (s *Store) Head(ctx context.Context) (live.Mark, error) {
	mark, _, err := sqlitedb.One(ctx, s.db, func(m *live.Mark) []any { return []any{&m.Epoch, &m.Sequence} },
		"SELECT epoch, coalesce((SELECT max(sequence) FROM changes), trimmed) FROM change_log")
	return mark, err
}

// Read implements feed.Log.
func (s *Store) Read(ctx context.Context, actors []id.ID, after, upTo int64, limit int) ([]feed.Change, error) {
	return s.changesAfter(ctx, after, `INDEXED BY changes_by_actor
		WHERE actor_id IN (SELECT value FROM json_each(?)) AND sequence > ? AND sequence <= ? ORDER BY sequence LIMIT +?`,
		sqlitedb.JSON(&actors), after, upTo, limit)
}

// ReadAll implements feed.Log.
func (s *Store) ReadAll(ctx context.Context, after, upTo int64) ([]feed.Change, error) {
	return s.changesAfter(ctx, after, "WHERE sequence > ? AND sequence <= ? ORDER BY sequence", after, upTo)
}

// Latest implements feed.Log.
func (s *Store) Latest(ctx context.Context, actor id.ID, limit int) ([]feed.Change, error) {
	return s.changesAfter(ctx, math.MaxInt64, "WHERE actor_id = ? ORDER BY sequence DESC LIMIT ?", actor, limit)
}

func (s *Store) changesAfter(ctx context.Context, after int64, which string, args ...any) ([]feed.Change, error) {
	changes, err := sqlitedb.All(ctx, s.db, func(c *feed.Change) []any {
		return []any{&c.Sequence, &c.Key, &c.Kind, &c.ActorID, &c.PostID, sqlitedb.Time(&c.At)}
	}, "SELECT sequence, key, kind, actor_id, post_id, appended_at FROM changes "+which, args...)
	if err != nil {
		return nil, err
	}
	// Looking afterwards also catches a trim that ran during the read.
	trimmed, _, err := sqlitedb.One(ctx, s.db, sqlitedb.Single[int64], "SELECT trimmed FROM change_log")
	if err != nil || after < trimmed {
		return nil, cmp.Or(err, live.ErrTrimmed)
	}
	return changes, nil
}

// Trim implements feed.Log.
func (s *Store) Trim(ctx context.Context, before time.Time) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		_, err := tx.Exec(`
			UPDATE change_log SET trimmed = coalesce((
				SELECT max(sequence) FROM changes
				WHERE sequence < coalesce((SELECT sequence FROM changes WHERE appended_at >= ? ORDER BY sequence LIMIT 1), 1 << 62)
			), trimmed)`, sqlitedb.Time(&before))
		if err == nil {
			_, err = tx.Exec("DELETE FROM changes WHERE sequence <= (SELECT trimmed FROM change_log)")
		}
		return err
	})
}
