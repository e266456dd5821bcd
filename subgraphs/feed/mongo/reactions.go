package mongo

import (
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/events"
	"tidings/internal/mongodb"
	"tidings/internal/page"
	"tidings/subgraphs/feed"
)

// reactionEntry is keyed by its account and not by its position, so that an account reacts once.
func reactionEntry(r feed.Reaction) entry {
	e := newEntry(r.PostID, list(r.Kind), r.Position, r.UserID)
	e.Key = entryKey(e.Owner, e.List, string(r.UserID))
	return e
}

// React implements feed.Store.
func (s *Store) React(ctx context.Context, r feed.Reaction, event events.Event) error {
	given := reactionEntry(r)
	return s.Commit(ctx, func(ctx context.Context) ([]events.Event, error) {
		before, _, err := s.lists.One(ctx, given.filter())
		if before.Active || err != nil {
			return nil, err
		}
		given.Version = before.Version + 1
		err = s.lists.Update(ctx, mongodb.Update{Filter: given.filter(), Change: bson.M{"$set": given}, Upsert: true})
		if err == nil && r.Kind == feed.Repost {
			err = s.lists.Insert(ctx, newEntry(r.UserID, activity, r.Position, r.PostID))
		}
		return []events.Event{event.At(given.Version)}, err
	})
}

// Withdraw implements feed.Store.
func (s *Store) Withdraw(ctx context.Context, r feed.Reaction, event events.Event) (given bool, err error) {
	filter := reactionEntry(r).filter()
	err = s.Commit(ctx, func(ctx context.Context) ([]events.Event, error) {
		before, found, err := s.lists.One(ctx, filter)
		if given = found; !before.Active {
			return nil, err
		}
		err = s.lists.Update(ctx, mongodb.Update{Filter: filter, Change: bson.M{"$set": bson.M{"active": false, "version": before.Version + 1}}})
		if err == nil && r.Kind == feed.Repost {
			err = s.unlist(ctx, newEntry(r.UserID, activity, before.Position, r.PostID))
		}
		return []events.Event{event.At(before.Version + 1)}, err
	})
	return given, err
}

// Reactors implements feed.Store.
func (s *Store) Reactors(ctx context.Context, kind feed.ReactionKind, queries []page.Query) ([][]page.Entry, error) {
	return s.pages(ctx, list(kind), queries)
}
