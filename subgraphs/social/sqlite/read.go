package sqlite

import (
	"context"
	"time"

	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/relation"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/social"
)

// Relations implements social.Store.
func (s *Store) Relations(ctx context.Context, viewer id.ID, others []id.ID, now time.Time) (map[id.ID]relation.Relation, error) {
	return sqlitedb.Map[id.ID](ctx, s.db, func(r *relation.Relation) []any {
		return []any{&r.Following, &r.FollowedBy, &r.Blocking, &r.BlockedBy, &r.Requested, &r.RequestedBy, &r.Muting, &r.MutingReposts}
	}, `WITH relations AS MATERIALIZED (
			SELECT value,
				EXISTS (SELECT 1 FROM follows WHERE from_id = ?1 AND to_id = value) AS following,
				EXISTS (SELECT 1 FROM follows WHERE from_id = value AND to_id = ?1) AS followed_by,
				EXISTS (SELECT 1 FROM blocks WHERE from_id = ?1 AND to_id = value) AS blocking,
				EXISTS (SELECT 1 FROM blocks WHERE from_id = value AND to_id = ?1) AS blocked_by,
				EXISTS (SELECT 1 FROM requests WHERE from_id = ?1 AND to_id = value) AS requested,
				EXISTS (SELECT 1 FROM requests WHERE from_id = value AND to_id = ?1) AS requested_by,
				reposts_only IS 0 AS muting, reposts_only IS 1 AS muting_reposts
			FROM json_each(?2) LEFT JOIN mutes ON mutes.from_id = ?1 AND mutes.to_id = value AND ends_at > ?3)
		SELECT * FROM relations
		WHERE following OR followed_by OR blocking OR blocked_by OR requested OR requested_by OR muting OR muting_reposts`,
		viewer, sqlitedb.JSON(&others), now.UnixMilli())
}

// Counts implements social.Store.
func (s *Store) Counts(ctx context.Context, ids []id.ID) (map[id.ID]social.Counts, error) {
	return sqlitedb.Map[id.ID](ctx, s.db, func(c *social.Counts) []any { return []any{&c.Followers, &c.Following} },
		"SELECT id, followers, following FROM accounts WHERE id IN (SELECT value FROM json_each(?))", sqlitedb.JSON(&ids))
}

// MostFollowed implements social.Store.
func (s *Store) MostFollowed(ctx context.Context, limit int) ([]id.ID, error) {
	return sqlitedb.All(ctx, s.db, sqlitedb.Single[id.ID], "SELECT id FROM accounts WHERE followers > 0 ORDER BY followers DESC, id LIMIT ?", limit)
}

// Followers implements social.Store.
func (s *Store) Followers(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
	return sqlitedb.Lists(ctx, s.db, "SELECT position, from_id AS id FROM follows WHERE to_id = q.owner", queries)
}

// Following implements social.Store.
func (s *Store) Following(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
	return sqlitedb.Lists(ctx, s.db, "SELECT position, to_id AS id FROM follows WHERE from_id = q.owner", queries)
}

// Blocked implements social.Store.
func (s *Store) Blocked(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
	return sqlitedb.Lists(ctx, s.db, "SELECT position, to_id AS id FROM blocks WHERE from_id = q.owner", queries)
}

// Friends implements social.Store.
func (s *Store) Friends(ctx context.Context, sharedWith id.ID, queries []page.Query) ([][]page.Entry, error) {
	return sqlitedb.Lists(ctx, s.db, `
		SELECT position, to_id AS id FROM follows AS f INDEXED BY follows_from WHERE from_id = q.owner
			AND EXISTS (SELECT 1 FROM follows WHERE from_id = f.to_id AND to_id = f.from_id)
			AND (?3 = '' OR EXISTS (SELECT 1 FROM follows WHERE from_id = ?3 AND to_id = f.to_id)
				AND EXISTS (SELECT 1 FROM follows WHERE from_id = f.to_id AND to_id = ?3))`, queries, sharedWith)
}
