package sqlite

import (
	"cmp"
	"context"
	"time"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/relation"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/social"
)

const removeMute = "DELETE FROM mutes WHERE from_id = ?1 AND to_id = ?2"

// Mute implements social.InterestStore.
func (s *Store) Mute(ctx context.Context, edge social.Edge, mute social.Mute, room social.Room, event events.Event) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		if _, err := tx.Exec("DELETE FROM mutes WHERE from_id = ? AND ends_at <= ?", edge.From, room.Now.UnixMilli()); err != nil {
			return err
		}
		others, _, err := sqlitedb.One(ctx, tx, sqlitedb.Single[int], "SELECT count(*) FROM mutes WHERE from_id = ? AND to_id != ?", edge.From, edge.To)
		if err != nil || others >= room.Most {
			return cmp.Or(err, social.ErrNoRoom)
		}
		return s.change(tx, event, `INSERT INTO mutes VALUES (?1, ?2, ?3, ?4, ?5)
			ON CONFLICT DO UPDATE SET ends_at = ?4, reposts_only = ?5 WHERE (ends_at, reposts_only) != (?4, ?5)`,
			edge.From, edge.To, edge.Position, mute.End, mute.RepostsOnly)
	})
}

// Unmute implements social.InterestStore.
func (s *Store) Unmute(ctx context.Context, edge social.Edge, event events.Event) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error { return s.change(tx, event, removeMute, edge.From, edge.To) })
}

// AddTerm implements social.InterestStore.
func (s *Store) AddTerm(ctx context.Context, account id.ID, term social.Term, room social.Room, event events.Event) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		if _, err := tx.Exec("DELETE FROM terms WHERE account_id = ? AND ends_at <= ?", account, room.Now.UnixMilli()); err != nil {
			return err
		}
		others, _, err := sqlitedb.One(ctx, tx, sqlitedb.Single[int],
			"SELECT count(*) FROM terms WHERE account_id = ? AND kind = ? AND key != ?", account, term.Kind, term.Key)
		if err != nil || others >= room.Most {
			return cmp.Or(err, social.ErrNoRoom)
		}
		return s.change(tx, event, `INSERT INTO terms VALUES (?1, ?2, ?3, ?4, ?5, ?6)
			ON CONFLICT DO UPDATE SET text = ?4, ends_at = ?5 WHERE (text, ends_at) != (?4, ?5)`,
			account, term.Kind, term.Key, term.Text, term.End, term.Position)
	})
}

// RemoveTerm implements social.InterestStore.
func (s *Store) RemoveTerm(ctx context.Context, account id.ID, kind social.TermKind, key string, event events.Event) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		return s.change(tx, event, "DELETE FROM terms WHERE account_id = ? AND kind = ? AND key = ?", account, kind, key)
	})
}

// Interests implements social.InterestStore.
func (s *Store) Interests(ctx context.Context, account id.ID, now time.Time) (relation.Interests, error) {
	interests, _, err := sqlitedb.One(ctx, s.db, func(i *relation.Interests) []any {
		return []any{&i.Version, sqlitedb.JSON(&i.Followees), sqlitedb.JSON(&i.Muted), sqlitedb.JSON(&i.RepostsMuted), sqlitedb.JSON(&i.Tags), sqlitedb.JSON(&i.Words)}
	}, `SELECT version,
			(SELECT json_group_array(to_id) FROM follows WHERE from_id = ?1),
			(SELECT json_group_array(to_id) FROM mutes WHERE from_id = ?1 AND ends_at > ?2 AND NOT reposts_only),
			(SELECT json_group_array(to_id) FROM mutes WHERE from_id = ?1 AND ends_at > ?2 AND reposts_only),
			(SELECT json_group_array(key) FROM terms WHERE account_id = ?1 AND ends_at > ?2 AND kind = ?3),
			(SELECT json_group_array(key) FROM terms WHERE account_id = ?1 AND ends_at > ?2 AND kind = ?4)
		FROM accounts WHERE id = ?1`, account, now.UnixMilli(), social.FollowedTag, social.MutedWord)
	return interests, err
}

// Muted implements social.InterestStore.
func (s *Store) Muted(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
	return sqlitedb.Lists(ctx, s.db, "SELECT position, to_id AS id FROM mutes WHERE from_id = q.owner", queries)
}

// Mutes implements social.InterestStore.
func (s *Store) Mutes(ctx context.Context, account id.ID, others []id.ID, now time.Time) (map[id.ID]social.Mute, error) {
	return sqlitedb.Map[id.ID](ctx, s.db, func(m *social.Mute) []any { return []any{&m.End, &m.RepostsOnly} },
		"SELECT to_id, ends_at, reposts_only FROM mutes WHERE from_id = ? AND to_id IN (SELECT value FROM json_each(?)) AND ends_at > ?",
		account, sqlitedb.JSON(&others), now.UnixMilli())
}

// Terms implements social.InterestStore.
func (s *Store) Terms(ctx context.Context, account id.ID, kind social.TermKind, now time.Time) ([]social.Term, error) {
	return sqlitedb.All(ctx, s.db, func(t *social.Term) []any { return []any{&t.Kind, &t.Key, &t.Text, &t.End, &t.Position} },
		"SELECT kind, key, text, ends_at, position FROM terms WHERE account_id = ? AND kind = ? AND ends_at > ? ORDER BY position DESC",
		account, kind, now.UnixMilli())
}
