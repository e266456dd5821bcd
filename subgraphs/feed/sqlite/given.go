package sqlite

import (
	"cmp"
	"context"

	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/feed"
)

const selectGiven = "SELECT kind, post_id, user_id, position, active FROM reactions "

func givenFields(g *feed.Given) []any {
	return []any{&g.Kind, &g.PostID, &g.UserID, &g.Position, &g.Active}
}

// ReactionsBy implements feed.ReactionStore.
func (s *Store) ReactionsBy(ctx context.Context, query page.Query) ([]feed.Given, error) {
	return sqlitedb.All(ctx, s.db, givenFields, selectGiven+"WHERE user_id = ? AND position < ? ORDER BY position DESC LIMIT +?",
		query.Owner, cmp.Or(query.After, abovePositions), query.Limit)
}

// ReactionsTo implements feed.ReactionStore.
func (s *Store) ReactionsTo(ctx context.Context, posts []id.ID, limit int) ([]feed.Given, error) {
	return sqlitedb.All(ctx, s.db, givenFields, selectGiven+"WHERE post_id IN (SELECT value FROM json_each(?)) LIMIT +?", sqlitedb.JSON(&posts), limit)
}

// EraseReactions implements feed.ReactionStore.
func (s *Store) EraseReactions(ctx context.Context, reactions []feed.Given) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		for _, r := range reactions {
			was, _, err := sqlitedb.One(ctx, tx, func(g *feed.Given) []any { return []any{&g.Position, &g.Active} },
				"DELETE FROM reactions WHERE post_id = ? AND kind = ? AND user_id = ? RETURNING position, active", r.PostID, r.Kind, r.UserID)
			if was.Active {
				r.Position = was.Position
				err = reacted(tx, r.Reaction, false)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
