package sqlite

import (
	"context"

	"tidings/internal/id"
	"tidings/internal/sqlitedb"
)

// drift finds the counts of the posts in ?1 that are wrong, with what each lacks.
const drift = `
	WITH asked AS MATERIALIZED (SELECT value FROM json_each(?1))
	SELECT post_id, kind, sum(n) FROM (
		SELECT post_id, kind, count(*) AS n FROM reactions
		WHERE post_id IN asked AND active AND (kind IN ('like', 'repost') OR kind GLOB 'emoji:*') GROUP BY post_id, kind
		UNION ALL
		SELECT reply_to_id, 'reply', count(*) FROM posts
		WHERE reply_to_id IN asked AND reply_to_id != '' AND NOT deleted AND visibility = 'PUBLIC' GROUP BY reply_to_id
		UNION ALL
		SELECT post_id, kind, -total FROM counts WHERE post_id IN asked
	) GROUP BY post_id, kind HAVING sum(n) != 0`

// Recount implements feed.Store. It holds up the writer only for the posts that it has found wrong.
func (s *Store) Recount(ctx context.Context, posts []id.ID) (int, error) {
	wrong, err := sqlitedb.All(ctx, s.db, sqlitedb.Single[id.ID], "SELECT DISTINCT post_id FROM ("+drift+")", sqlitedb.JSON(&posts))
	if len(wrong) == 0 {
		return 0, err
	}
	mended, err := s.db.Exec(ctx,
		"INSERT INTO counts SELECT * FROM ("+drift+") WHERE TRUE ON CONFLICT DO UPDATE SET total = total + excluded.total", sqlitedb.JSON(&wrong))
	return int(mended), err
}
