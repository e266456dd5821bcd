package sqlite

import (
	"context"
	"time"

	"tidings/internal/id"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/social"
)

// Ties implements social.Store.
func (s *Store) Ties(ctx context.Context, account id.ID, limit int, now time.Time) (social.Ties, error) {
	ties, _, err := sqlitedb.One(ctx, s.db, func(t *social.Ties) []any {
		return []any{
			sqlitedb.JSON(&t.Followers), sqlitedb.JSON(&t.Blocking), sqlitedb.JSON(&t.BlockedBy),
			sqlitedb.JSON(&t.Requested), sqlitedb.JSON(&t.RequestedBy), &t.Lapse,
		}
	}, `SELECT
			(SELECT json_group_array(from_id) FROM (SELECT from_id FROM follows WHERE to_id = ?1 LIMIT +?2)),
			(SELECT json_group_array(to_id) FROM (SELECT to_id FROM blocks WHERE from_id = ?1 LIMIT +?2)),
			(SELECT json_group_array(from_id) FROM (SELECT from_id FROM blocks WHERE to_id = ?1 LIMIT +?2)),
			(SELECT json_group_array(to_id) FROM (SELECT to_id FROM requests WHERE from_id = ?1 LIMIT +?2)),
			(SELECT json_group_array(from_id) FROM (SELECT from_id FROM requests WHERE to_id = ?1 LIMIT +?2)),
			min(coalesce((SELECT min(ends_at) FROM mutes WHERE from_id = ?1 AND ends_at > ?3), ?4),
				coalesce((SELECT min(ends_at) FROM terms WHERE account_id = ?1 AND ends_at > ?3), ?4))`,
		account, limit, now.UnixMilli(), social.Never)
	return ties, err
}
