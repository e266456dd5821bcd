package sqlite

import (
	"context"

	"tidings/internal/page"
	"tidings/internal/sqlitedb"
)

// LikedBy implements feed.TopicStore.
func (s *Store) LikedBy(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
	return sqlitedb.Lists(ctx, s.db,
		"SELECT position, post_id AS id FROM reactions INDEXED BY reactions_by_user WHERE user_id = q.owner AND kind = 'like' AND active", queries)
}

// ActivityOf implements feed.TopicStore.
func (s *Store) ActivityOf(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
	return sqlitedb.Lists(ctx, s.db, "SELECT position, post_id AS id FROM activity WHERE account_id = q.owner", queries)
}
