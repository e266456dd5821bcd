package mongo

import (
	"cmp"
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/internal/page"
	"tidings/subgraphs/feed"
)

// ReactionsBy implements feed.ReactionStore. Only reactions have a version.
func (s *Store) ReactionsBy(ctx context.Context, query page.Query) ([]feed.Given, error) {
	return s.reactions(ctx,
		bson.M{"member": query.Owner, "version": bson.M{"$exists": true}, "position": bson.M{"$lt": cmp.Or(query.After, mongodb.Top)}},
		options.Find().SetSort(bson.M{"position": -1}).SetLimit(int64(query.Limit)))
}

// ReactionsTo implements feed.ReactionStore.
func (s *Store) ReactionsTo(ctx context.Context, posts []id.ID, limit int) ([]feed.Given, error) {
	kinds := bson.A{feed.Like, feed.Repost, feed.Bookmark, feed.Pin, feed.AnyEmoji, bson.Regex{Pattern: "^" + feed.EmojiPrefix}}
	return s.reactions(ctx, bson.M{"owner": mongodb.In(posts), "list": bson.M{"$in": kinds}}, options.Find().SetLimit(int64(limit)))
}

func (s *Store) reactions(ctx context.Context, filter bson.M, opts *options.FindOptionsBuilder) ([]feed.Given, error) {
	entries, err := s.lists.Find(ctx, filter, opts)
	given := make([]feed.Given, len(entries))
	for i, e := range entries {
		given[i] = feed.Given{Reaction: feed.Reaction{Kind: feed.ReactionKind(e.List), PostID: e.Owner, UserID: e.Member, Position: e.Position}, Active: e.Active}
	}
	return given, err
}

// EraseReactions implements feed.ReactionStore.
func (s *Store) EraseReactions(ctx context.Context, reactions []feed.Given) error {
	var entries []entry
	var pinners []id.ID
	for _, r := range reactions {
		entries = append(append(entries, reactionEntry(r.Reaction)), ownEntries(r.Reaction)...)
		if r.Kind == feed.Pin {
			pinners = append(pinners, r.UserID)
		}
	}
	if err := s.counters.pinners.Delete(ctx, bson.M{"_id": mongodb.In(pinners)}); err != nil {
		return err
	}
	return s.eraseEntries(ctx, entries)
}
