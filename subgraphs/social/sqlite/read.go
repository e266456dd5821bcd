package sqlite

import (
	"context"

	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/relation"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/social"
)

// Relations implements social.Store.
func (s *Store) Relations(ctx context.Context, viewer id.ID, others []id.ID) (map[id.ID]relation.Relation, error) {
	return sqlitedb.Map[id.ID](ctx, s.db, func(r *relation.Relation) []any {
		return []any{&r.Following, &r.FollowedBy, &r.Blocking, &r.BlockedBy}
	}, `WITH relations AS MATERIALIZED (
			SELECT value,
				EXISTS (SELECT 1 FROM follows WHERE from_id = ?1 AND to_id = value) AS following,
				EXISTS (SELECT 1 FROM follows WHERE from_id = value AND to_id = ?1) AS followed_by,
				EXISTS (SELECT 1 FROM blocks WHERE from_id = ?1 AND to_id = value) AS blocking,
				EXISTS (SELECT 1 FROM blocks WHERE from_id = value AND to_id = ?1) AS blocked_by
			FROM json_each(?2))
		SELECT * FROM relations WHERE following OR followed_by OR blocking OR blocked_by`, viewer, sqlitedb.JSON(&others))
}

// Counts implements social.Store.
func (s *Store) Counts(ctx context.Context, ids []id.ID) (map[id.ID]social.Counts, error) {
	return sqlitedb.Map[id.ID](ctx, s.db, func(c *social.Counts) []any { return []any{&c.Followers, &c.Following} },
		"SELECT id, followers, following FROM accounts WHERE id IN (SELECT value FROM json_each(?))", sqlitedb.JSON(&ids))
}

// Followees implements social.Store.
func (s *Store) Followees(ctx context.Context, account id.ID) ([]id.ID, int64, error) {
	type snapshot struct {
		followees []id.ID
		version   int64
	}
	row, _, err := sqlitedb.One(ctx, s.db, func(r *snapshot) []any { return []any{sqlitedb.JSON(&r.followees), &r.version} },
		"SELECT (SELECT json_group_array(to_id) FROM follows WHERE from_id = ?1), version FROM accounts WHERE id = ?1", account)
	return row.followees, row.version, err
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
