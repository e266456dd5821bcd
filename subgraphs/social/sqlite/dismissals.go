package sqlite

import (
	"cmp"
	"context"
	"time"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/social"
)

const removeDismissal = "DELETE FROM dismissals WHERE from_id = ?1 AND to_id = ?2"

// Dismiss implements social.SuggestionStore.
func (s *Store) Dismiss(ctx context.Context, edge social.Edge, most int, event events.Event) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		others, _, err := sqlitedb.One(ctx, tx, sqlitedb.Single[int], "SELECT count(*) FROM dismissals WHERE from_id = ? AND to_id != ?", edge.From, edge.To)
		if err != nil || others >= most {
			return cmp.Or(err, social.ErrNoRoom)
		}
		return s.change(tx, event, "INSERT INTO dismissals VALUES (?1, ?2, ?3) ON CONFLICT DO NOTHING", edge.From, edge.To, edge.Position)
	})
}

// Restore implements social.SuggestionStore.
func (s *Store) Restore(ctx context.Context, edge social.Edge, event events.Event) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error { return s.change(tx, event, removeDismissal, edge.From, edge.To) })
}

// Dismissed implements social.SuggestionStore.
func (s *Store) Dismissed(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
	return sqlitedb.Lists(ctx, s.db, "SELECT position, to_id AS id FROM dismissals WHERE from_id = q.owner", queries)
}

// Dismissals implements social.SuggestionStore.
func (s *Store) Dismissals(ctx context.Context, account id.ID, others []id.ID) (map[id.ID]bool, error) {
	return sqlitedb.Map[id.ID](ctx, s.db, sqlitedb.Single[bool],
		"SELECT to_id, TRUE FROM dismissals WHERE from_id = ? AND to_id IN (SELECT value FROM json_each(?))", account, sqlitedb.JSON(&others))
}

// Wishes implements social.SuggestionStore.
func (s *Store) Wishes(ctx context.Context, accounts []id.ID, limit int, now time.Time) (map[id.ID]social.Wishes, error) {
	return sqlitedb.Map[id.ID](ctx, s.db, func(w *social.Wishes) []any { return []any{sqlitedb.JSON(&w.Unwanted), sqlitedb.JSON(&w.Tags)} }, `
		SELECT value,
			(SELECT json_group_array(other) FROM (
				SELECT * FROM (SELECT to_id AS other FROM requests WHERE from_id = value LIMIT +?2)
				UNION ALL SELECT * FROM (SELECT to_id FROM mutes WHERE from_id = value AND ends_at > ?3 AND NOT reposts_only LIMIT +?2)
				UNION ALL SELECT * FROM (SELECT to_id FROM dismissals WHERE from_id = value LIMIT +?2)
				UNION ALL SELECT * FROM (SELECT to_id FROM blocks WHERE from_id = value LIMIT +?2)
				UNION ALL SELECT * FROM (SELECT from_id FROM blocks WHERE to_id = value LIMIT +?2))),
			(SELECT json_group_array(terms.key ORDER BY position DESC) FROM terms WHERE account_id = value AND kind = ?4)
		FROM json_each(?1)`, sqlitedb.JSON(&accounts), limit, now.UnixMilli(), social.FollowedTag)
}
