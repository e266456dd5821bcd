package sqlite

import (
	"cmp"
	"context"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/feed"
)

// fromKept has a query use the index of bookmarks and pins, whose condition it must repeat.
const fromKept = " FROM reactions INDEXED BY reactions_kept WHERE active AND kind IN ('bookmark', 'pin')"

// Pin implements feed.Store.
func (s *Store) Pin(ctx context.Context, r feed.Reaction, most int, event events.Event) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		version, err := give(ctx, tx, r)
		if version == 0 || err != nil {
			return err
		}
		_, err = tx.Exec(`
			UPDATE reactions INDEXED BY reactions_kept SET active = FALSE, version = version + 1
			WHERE active AND kind IN ('bookmark', 'pin') AND user_id = ? AND kind = ? AND (SELECT deleted FROM posts WHERE id = post_id)`, r.UserID, r.Kind)
		if err != nil {
			return err
		}
		held, _, err := sqlitedb.One(ctx, tx, sqlitedb.Single[int], "SELECT count(*)"+fromKept+" AND user_id = ? AND kind = ?", r.UserID, r.Kind)
		if held > most || err != nil {
			return cmp.Or(err, feed.ErrTooMany)
		}
		return s.Record(tx, event.At(version))
	})
}

// Kept implements feed.Store.
func (s *Store) Kept(ctx context.Context, kind feed.ReactionKind, queries []page.Query) ([][]page.Entry, error) {
	return sqlitedb.Lists(ctx, s.db, "SELECT position, post_id AS id"+fromKept+" AND user_id = q.owner AND kind = ?3", queries, kind)
}

// Giving implements feed.Store.
func (s *Store) Giving(ctx context.Context, reactions []feed.Reaction) (map[id.ID]bool, error) {
	return sqlitedb.Map[id.ID](ctx, s.db, sqlitedb.Single[bool], `
		SELECT post_id, active FROM json_each(?) CROSS JOIN reactions
		WHERE post_id = value ->> 'PostID' AND kind = value ->> 'Kind' AND user_id = value ->> 'UserID' AND +active`, sqlitedb.JSON(&reactions))
}
