package sqlite

import (
	"context"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/feed"
)

// React implements feed.Store.
func (s *Store) React(ctx context.Context, r feed.Reaction, event events.Event) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		version, changed, err := sqlitedb.One(ctx, tx, sqlitedb.Single[int64], `
			INSERT INTO reactions VALUES (?, ?, ?, ?, TRUE, 1)
			ON CONFLICT DO UPDATE SET position = excluded.position, active = TRUE, version = version + 1 WHERE NOT active
			RETURNING version`, r.PostID, r.Kind, r.UserID, r.Position)
		if !changed {
			return err
		}
		return s.reacted(tx, r, true, event.At(version))
	})
}

// Withdraw implements feed.Store.
func (s *Store) Withdraw(ctx context.Context, r feed.Reaction, event events.Event) (given bool, err error) {
	type row struct {
		position string
		active   bool
		version  int64
	}
	const where = " WHERE post_id = ? AND kind = ? AND user_id = ?"
	err = s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		before, found, err := sqlitedb.One(ctx, tx, func(b *row) []any { return []any{&b.position, &b.active, &b.version} },
			"SELECT position, active, version FROM reactions"+where, r.PostID, r.Kind, r.UserID)
		if given = found; !before.active {
			return err
		}
		if _, err := tx.Exec("UPDATE reactions SET active = FALSE, version = version + 1"+where, r.PostID, r.Kind, r.UserID); err != nil {
			return err
		}
		r.Position = before.position
		return s.reacted(tx, r, false, event.At(before.version+1))
	})
	return given, err
}

// reacted brings what derives from a reaction in line with it.
func (s *Store) reacted(tx *sqlitedb.Tx, r feed.Reaction, active bool, event events.Event) error {
	if err := count(tx, r.PostID, string(r.Kind), active); err != nil {
		return err
	}
	if r.Kind == feed.Repost {
		if err := setActivity(tx, r.UserID, page.Entry{Position: r.Position, ID: r.PostID}, active); err != nil {
			return err
		}
	}
	return s.Record(tx, event)
}

func count(tx *sqlitedb.Tx, post id.ID, kind string, up bool) error {
	_, err := tx.Exec("INSERT INTO counts VALUES (?, ?, iif(?, 1, -1)) ON CONFLICT DO UPDATE SET total = total + excluded.total", post, kind, up)
	return err
}

// Tallies implements feed.Store.
func (s *Store) Tallies(ctx context.Context, viewer id.ID, posts []id.ID) (map[id.ID]feed.Tally, error) {
	return sqlitedb.Map[id.ID](ctx, s.db, func(t *feed.Tally) []any {
		return []any{&t.LikeCount, &t.RepostCount, &t.ReplyCount, &t.ViewerLiked, &t.ViewerReposted}
	}, `SELECT post_id, sum(iif(kind = 'like', total, 0)), sum(iif(kind = 'repost', total, 0)), sum(iif(kind = 'reply', total, 0)),
			EXISTS (SELECT 1 FROM reactions r WHERE r.post_id = c.post_id AND r.kind = 'like' AND user_id = ?1 AND active),
			EXISTS (SELECT 1 FROM reactions r WHERE r.post_id = c.post_id AND r.kind = 'repost' AND user_id = ?1 AND active)
		FROM counts c WHERE post_id IN (SELECT value FROM json_each(?2)) GROUP BY post_id`, viewer, sqlitedb.JSON(&posts))
}

// Reactors implements feed.Store.
func (s *Store) Reactors(ctx context.Context, kind feed.ReactionKind, queries []page.Query) ([][]page.Entry, error) {
	return sqlitedb.Lists(ctx, s.db, "SELECT position, user_id AS id FROM reactions WHERE post_id = q.owner AND kind = ?3 AND active", queries, kind)
}
