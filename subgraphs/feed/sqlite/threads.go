package sqlite

import (
	"context"

	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/feed"
)

func linkFields(l *feed.Link) []any { return []any{&l.PostID, &l.ParentID} }

// LinksAbove implements feed.ThreadStore. A walk ends where another starts, so a page of one chain climbs it once.
func (s *Store) LinksAbove(ctx context.Context, posts []id.ID, levels int) ([]feed.Link, error) {
	return sqlitedb.All(ctx, s.db, linkFields, `
		WITH RECURSIVE asked AS MATERIALIZED (SELECT value FROM json_each(?1)), above (post_id, parent_id, level) AS (
			SELECT post_id, parent_id, 1 FROM links WHERE post_id IN asked
			UNION
			SELECT l.post_id, l.parent_id, level + 1 FROM above a CROSS JOIN links l
			WHERE l.post_id = a.parent_id AND level < ?2 AND a.parent_id NOT IN asked
		)
		SELECT DISTINCT post_id, parent_id FROM above`, sqlitedb.JSON(&posts), levels)
}

// LinksBelow implements feed.ThreadStore.
func (s *Store) LinksBelow(ctx context.Context, queries []page.Query) ([]feed.Link, error) {
	limit := 0
	for _, q := range queries {
		limit = max(limit, q.Limit)
	}
	return sqlitedb.All(ctx, s.db, linkFields, `
		WITH RECURSIVE below (post_id, parent_id) AS (
			SELECT l.post_id, l.parent_id FROM json_each(?1) q CROSS JOIN links l WHERE l.post_id IN (
				SELECT post_id FROM links WHERE parent_id = q.value ->> 'Owner' AND post_id >= ?3 || (q.value ->> 'After') ORDER BY post_id LIMIT +?2)
			UNION
			SELECT l.post_id, l.parent_id FROM below b CROSS JOIN links l WHERE l.parent_id = b.post_id
		)
		SELECT post_id, parent_id FROM below`, sqlitedb.JSON(&queries), limit, id.Of(id.Post, ""))
}

// unlink has a post's replies hang from its parent, or from nothing if it has none.
func unlink(tx *sqlitedb.Tx, post id.ID) error {
	_, err := tx.Exec("UPDATE links SET parent_id = up.parent_id FROM links up WHERE up.post_id = ?1 AND links.parent_id = ?1", post)
	if err == nil {
		_, err = tx.Exec("DELETE FROM links WHERE parent_id = ?", post)
	}
	return err
}
