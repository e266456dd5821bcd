package sqlite

import (
	"context"

	"tidings/internal/id"
	"tidings/internal/sqlitedb"
)

// Recount implements social.Store. It looks for wrong counts in a read, so only those hold up the writer.
func (s *Store) Recount(ctx context.Context, after id.ID, limit int) (checked []id.ID, mended int, err error) {
	checked, err = sqlitedb.All(ctx, s.db, sqlitedb.Single[id.ID], `
		SELECT id FROM accounts WHERE id > ?1 UNION SELECT from_id FROM follows WHERE from_id > ?1 UNION SELECT to_id FROM follows WHERE to_id > ?1
		ORDER BY 1 LIMIT +?2`, after, limit)
	if err != nil {
		return nil, 0, err
	}
	const counted = "(SELECT count(*) FROM follows WHERE to_id = value), (SELECT count(*) FROM follows WHERE from_id = value)"
	wrong, err := sqlitedb.All(ctx, s.db, sqlitedb.Single[id.ID],
		"SELECT value FROM json_each(?) LEFT JOIN accounts ON accounts.id = value WHERE (followers, following) IS NOT ("+counted+")", sqlitedb.JSON(&checked))
	if err != nil || len(wrong) == 0 {
		return checked, 0, err
	}
	// An account that has been erased meanwhile has neither a row nor a follow, and gets no row back.
	changed, err := s.db.Exec(ctx, `
		INSERT INTO accounts (id, followers, following) SELECT value, `+counted+` FROM json_each(?)
		WHERE value IN (SELECT id FROM accounts) OR (`+counted+`) != (0, 0)
		ON CONFLICT DO UPDATE SET followers = excluded.followers, following = excluded.following`, sqlitedb.JSON(&wrong))
	return checked, int(changed), err
}
