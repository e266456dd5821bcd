package sqlite

import (
	"context"
	"maps"
	"time"

	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/relation"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/social"
)

// Relations implements social.Store.
func (s *Store) Relations(ctx context.Context, viewer id.ID, others []id.ID, now time.Time) (map[id.ID]relation.Relation, error) {
	relations, err := sqlitedb.Map[id.ID](ctx, s.db, func(r *relation.Relation) []any {
		return []any{&r.Following, &r.FollowedBy, &r.Blocking, &r.BlockedBy, &r.Requested, &r.RequestedBy, &r.Muting, &r.MutingReposts}
	}, `SELECT value, f1.to_id NOTNULL, f2.to_id NOTNULL, b1.to_id NOTNULL, b2.to_id NOTNULL, r1.to_id NOTNULL, r2.to_id NOTNULL,
			reposts_only IS 0, reposts_only IS 1
		FROM json_each(?2)
		LEFT JOIN follows f1 ON f1.from_id = ?1 AND f1.to_id = value
		LEFT JOIN follows f2 ON f2.from_id = value AND f2.to_id = ?1
		LEFT JOIN blocks b1 ON b1.from_id = ?1 AND b1.to_id = value
		LEFT JOIN blocks b2 ON b2.from_id = value AND b2.to_id = ?1
		LEFT JOIN requests r1 ON r1.from_id = ?1 AND r1.to_id = value
		LEFT JOIN requests r2 ON r2.from_id = value AND r2.to_id = ?1
		LEFT JOIN mutes ON mutes.from_id = ?1 AND mutes.to_id = value AND ends_at > ?3`,
		viewer, sqlitedb.JSON(&others), now.UnixMilli())
	maps.DeleteFunc(relations, func(_ id.ID, r relation.Relation) bool { return r == relation.Relation{} })
	return relations, err
}

// Counts implements social.Store.
func (s *Store) Counts(ctx context.Context, ids []id.ID) (map[id.ID]social.Counts, error) {
	return sqlitedb.Map[id.ID](ctx, s.db, func(c *social.Counts) []any { return []any{&c.Followers, &c.Following} },
		"SELECT id, followers, following FROM "+sqlitedb.Matching("accounts", "id"), sqlitedb.JSON(&ids))
}

// MostFollowed implements social.Store.
func (s *Store) MostFollowed(ctx context.Context, limit int) ([]id.ID, error) {
	return sqlitedb.All(ctx, s.db, sqlitedb.Single[id.ID], "SELECT id FROM accounts WHERE followers > 0 ORDER BY followers DESC, id LIMIT +?", limit)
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
