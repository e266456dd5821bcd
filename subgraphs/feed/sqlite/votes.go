package sqlite

import (
	"cmp"
	"context"

	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/feed"
)

func voteFields(v *feed.Vote) []any { return []any{&v.PostID, &v.UserID, &v.Choices, &v.Position} }

// Vote implements feed.PollStore.
func (s *Store) Vote(ctx context.Context, vote feed.Vote) (standing feed.Choices, err error) {
	err = s.db.Write(ctx, func(tx *sqlitedb.Tx) (err error) {
		standing, _, err = sqlitedb.One(ctx, tx, sqlitedb.Single[feed.Choices],
			"INSERT INTO votes VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET choices = choices RETURNING choices", voteFields(&vote)...)
		return err
	})
	return standing, err
}

// Turnouts implements feed.PollStore. It counts index keys, so there is no counter to drift.
func (s *Store) Turnouts(ctx context.Context, viewer id.ID, posts []id.ID) (map[id.ID]feed.Turnout, error) {
	return sqlitedb.Map[id.ID](ctx, s.db, func(t *feed.Turnout) []any { return []any{sqlitedb.JSON(&t.Voters), &t.Viewer} }, `
		SELECT post_id, json_group_object(CAST(choices AS TEXT), voters),
			coalesce((SELECT choices FROM votes own WHERE own.post_id = counted.post_id AND user_id = ?), 0)
		FROM (SELECT post_id, choices, count(*) AS voters FROM votes WHERE post_id IN (SELECT value FROM json_each(?)) GROUP BY post_id, choices) counted
		GROUP BY post_id`, viewer, sqlitedb.JSON(&posts))
}

// VotesBy implements feed.PollStore.
func (s *Store) VotesBy(ctx context.Context, query page.Query) ([]feed.Vote, error) {
	return sqlitedb.All(ctx, s.db, voteFields,
		"SELECT post_id, user_id, choices, position FROM votes WHERE user_id = ? AND position < ? ORDER BY position DESC LIMIT +?",
		query.Owner, cmp.Or(query.After, abovePositions), query.Limit)
}

// EraseVotes implements feed.PollStore.
func (s *Store) EraseVotes(ctx context.Context, account id.ID) error {
	_, err := s.db.Exec(ctx, "DELETE FROM votes WHERE user_id = ?", account)
	return err
}
