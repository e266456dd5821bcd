package mongo

import (
	"cmp"
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/internal/page"
	"tidings/subgraphs/feed"
)

// pinner is written by each of an account's pins, so that two at once conflict and one starts again.
type pinner struct {
	ID    id.ID `bson:"_id"`
	Turns int64 `bson:"turns"`
}

// Pin implements feed.Store.
func (s *Store) Pin(ctx context.Context, r feed.Reaction, most int, event events.Event) error {
	return s.Commit(ctx, func(ctx context.Context) ([]events.Event, error) {
		if _, err := s.counters.pinners.Upsert(ctx, bson.M{"_id": r.UserID}, bson.M{"$inc": bson.M{"turns": 1}}); err != nil {
			return nil, err
		}
		version, err := s.give(ctx, r)
		if version == 0 || err != nil {
			return nil, err
		}
		if held, err := s.prunePins(ctx, r.UserID); held > most || err != nil {
			return nil, cmp.Or(err, feed.ErrTooMany)
		}
		return ifChanged(event, version), nil
	})
}

// prunePins withdraws an account's pins of deleted posts, and returns how many others it has.
func (s *Store) prunePins(ctx context.Context, account id.ID) (int, error) {
	pins, err := s.lists.Find(ctx, bson.M{"owner": account, "list": feed.Pin, "active": true})
	if err != nil {
		return 0, err
	}
	deleted, err := s.posts.IDs(ctx, bson.M{"_id": mongodb.In(page.IDs(pageEntries(pins))), "deleted": true}, len(pins))
	for _, post := range deleted {
		if _, _, err := s.withdraw(ctx, feed.Reaction{Kind: feed.Pin, PostID: post, UserID: account}); err != nil {
			return 0, err
		}
	}
	return len(pins) - len(deleted), err
}

// Kept implements feed.Store.
func (s *Store) Kept(ctx context.Context, kind feed.ReactionKind, queries []page.Query) ([][]page.Entry, error) {
	return s.pages(ctx, list(kind), queries)
}

// Giving implements feed.Store.
func (s *Store) Giving(ctx context.Context, reactions []feed.Reaction) (map[id.ID]bool, error) {
	asked := make([]entry, len(reactions))
	for i, r := range reactions {
		asked[i] = reactionEntry(r)
	}
	entries, err := s.active(ctx, asked)
	return id.Set(id.Each(entries, func(e entry) id.ID { return e.Owner })), err
}
