package sqlite

import (
	"cmp"
	"context"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/feed"
)

// AddEmoji implements feed.Store.
func (s *Store) AddEmoji(ctx context.Context, r feed.Reaction, most int, event events.Event) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		if _, err := give(ctx, tx, r); err != nil {
			return err
		}
		if held, err := emojiHeld(ctx, tx, r); held > most || err != nil {
			return cmp.Or(err, feed.ErrTooMany)
		}
		r.Kind, r.Position = feed.AnyEmoji, event.ID.Key()
		version, err := give(ctx, tx, r)
		return s.recordAt(tx, event, version, err)
	})
}

// RemoveEmoji implements feed.Store.
func (s *Store) RemoveEmoji(ctx context.Context, r feed.Reaction, event events.Event) (given bool, err error) {
	err = s.db.Write(ctx, func(tx *sqlitedb.Tx) (err error) {
		if _, given, err = withdraw(ctx, tx, r); err != nil {
			return err
		}
		if held, err := emojiHeld(ctx, tx, r); held > 0 || err != nil {
			return err
		}
		r.Kind = feed.AnyEmoji
		version, _, err := withdraw(ctx, tx, r)
		return s.recordAt(tx, event, version, err)
	})
	return given, err
}

func emojiHeld(ctx context.Context, tx *sqlitedb.Tx, r feed.Reaction) (int, error) {
	held, _, err := sqlitedb.One(ctx, tx, sqlitedb.Single[int],
		"SELECT count(*) FROM reactions INDEXED BY reactions_emoji WHERE user_id = ? AND post_id = ? AND active AND kind GLOB 'emoji:*'", r.UserID, r.PostID)
	return held, err
}

// EmojiTallies implements feed.Store.
func (s *Store) EmojiTallies(ctx context.Context, viewer id.ID, posts []id.ID) (map[id.ID][]feed.EmojiTally, error) {
	type row struct {
		post  id.ID
		tally feed.EmojiTally
	}
	rows, err := sqlitedb.All(ctx, s.db, func(r *row) []any { return []any{&r.post, &r.tally.Which, &r.tally.Count, &r.tally.ViewerReacted} }, `
		SELECT post_id, substr(kind, length('emoji:') + 1), total,
			EXISTS (SELECT 1 FROM reactions r WHERE r.post_id = c.post_id AND r.kind = c.kind AND user_id = ?1 AND active)
		FROM counts c WHERE post_id IN (SELECT value FROM json_each(?2)) AND kind GLOB 'emoji:*' AND total != 0`, viewer, sqlitedb.JSON(&posts))
	tallies := map[id.ID][]feed.EmojiTally{}
	for _, r := range rows {
		tallies[r.post] = append(tallies[r.post], r.tally)
	}
	return tallies, err
}
