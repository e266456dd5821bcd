package mongo

import (
	"cmp"
	"context"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/subgraphs/feed"
)

// AddEmoji implements feed.Store.
func (s *Store) AddEmoji(ctx context.Context, r feed.Reaction, most int, event events.Event) error {
	return s.Commit(ctx, func(ctx context.Context) ([]events.Event, error) {
		if version, err := s.give(ctx, r); version == 0 || err != nil {
			return nil, err
		}
		version, err := s.give(ctx, feed.Reaction{Kind: feed.AnyEmoji, PostID: r.PostID, UserID: r.UserID, Position: event.ID.Key()})
		if err != nil {
			return nil, err
		}
		if held, err := s.holdEmoji(ctx, r, "$addToSet"); held > most || err != nil {
			return nil, cmp.Or(err, feed.ErrTooMany)
		}
		return ifChanged(event, version), nil
	})
}

// RemoveEmoji implements feed.Store.
func (s *Store) RemoveEmoji(ctx context.Context, r feed.Reaction, event events.Event) (given bool, err error) {
	err = s.Commit(ctx, func(ctx context.Context) (_ []events.Event, err error) {
		var version int64
		if version, given, err = s.withdraw(ctx, r); version == 0 || err != nil {
			return nil, err
		}
		if held, err := s.holdEmoji(ctx, r, "$pull"); held > 0 || err != nil {
			return nil, err
		}
		version, _, err = s.withdraw(ctx, feed.Reaction{Kind: feed.AnyEmoji, PostID: r.PostID, UserID: r.UserID})
		return ifChanged(event, version), err
	})
	return given, err
}

// holdEmoji changes the emoji that an account's entry of feed.AnyEmoji lists, and returns how many there
// then are. Two changes at once conflict there, and one starts again.
func (s *Store) holdEmoji(ctx context.Context, r feed.Reaction, operator string) (int, error) {
	filter := reactionEntry(feed.Reaction{Kind: feed.AnyEmoji, PostID: r.PostID, UserID: r.UserID}).filter()
	held, _, err := s.counters.holders.Modify(ctx, filter, bson.M{operator: bson.M{"emoji": r.Kind}})
	return len(held.Emoji), err
}

// holder is what an entry of feed.AnyEmoji has that others do not.
type holder struct {
	Emoji []list `bson:"emoji"`
}

// EmojiTallies implements feed.Store.
func (s *Store) EmojiTallies(ctx context.Context, viewer id.ID, posts []id.ID) (map[id.ID][]feed.EmojiTally, error) {
	sums, err := s.sums(ctx, viewer, posts, bson.M{"counts": 1}, list(feed.AnyEmoji))
	tallies := map[id.ID][]feed.EmojiTally{}
	for post, sum := range sums {
		for l, count := range sum.counts {
			if e, isEmoji := feed.ReactionKind(l).Emoji(); isEmoji {
				tallies[post] = append(tallies[post], feed.EmojiTally{Which: e, Count: count, ViewerReacted: slices.Contains(sum.own, l)})
			}
		}
	}
	return tallies, err
}
