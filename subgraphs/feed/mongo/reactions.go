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

// ownEntries returns a reaction's places in its account's lists.
func ownEntries(r feed.Reaction) []entry {
	switch r.Kind {
	case feed.Repost:
		return []entry{newEntry(r.UserID, activity, r.Position, r.PostID)}
	case feed.Bookmark, feed.Pin:
		return []entry{newEntry(r.UserID, list(r.Kind), r.Position, r.PostID)}
	default:
		return nil
	}
}

// React implements feed.Store.
func (s *Store) React(ctx context.Context, r feed.Reaction, event events.Event) error {
	return s.Commit(ctx, func(ctx context.Context) ([]events.Event, error) {
		version, err := s.give(ctx, r)
		return ifChanged(event, version), err
	})
}

// Withdraw implements feed.Store.
func (s *Store) Withdraw(ctx context.Context, r feed.Reaction, event events.Event) (given bool, err error) {
	err = s.Commit(ctx, func(ctx context.Context) (_ []events.Event, err error) {
		var version int64
		version, given, err = s.withdraw(ctx, r)
		return ifChanged(event, version), err
	})
	return given, err
}

func ifChanged(event events.Event, version int64) []events.Event {
	if version == 0 {
		return nil
	}
	return []events.Event{event.At(version)}
}

// give returns the reaction's new version, or 0 if it was being given already.
func (s *Store) give(ctx context.Context, r feed.Reaction) (int64, error) {
	given := reactionEntry(r)
	before, _, err := s.lists.One(ctx, given.filter())
	if before.Active || err != nil {
		return 0, err
	}
	given.Version = before.Version + 1
	if err := s.lists.Update(ctx, mongodb.Update{Filter: given.filter(), Change: bson.M{"$set": given}, Upsert: true}); err != nil {
		return 0, err
	}
	if err := s.lists.Insert(ctx, ownEntries(r)...); err != nil {
		return 0, err
	}
	return given.Version, s.count(ctx, 1, given)
}

// withdraw returns the reaction's new version, or 0 if it was not being given, and whether it ever was.
func (s *Store) withdraw(ctx context.Context, r feed.Reaction) (version int64, given bool, err error) {
	filter := reactionEntry(r).filter()
	before, given, err := s.lists.One(ctx, filter)
	if !before.Active {
		return 0, given, err
	}
	version, r.Position = before.Version+1, before.Position
	if err := s.lists.Update(ctx, mongodb.Update{Filter: filter, Change: bson.M{"$set": bson.M{"active": false, "version": version}}}); err != nil {
		return 0, given, err
	}
	for _, own := range ownEntries(r) {
		if err := s.lists.Delete(ctx, own.filter()); err != nil {
			return 0, given, err
		}
	}
	return version, given, s.count(ctx, -1, before)
}

// Reactors implements feed.Store.
func (s *Store) Reactors(ctx context.Context, kind feed.ReactionKind, queries []page.Query) ([][]page.Entry, error) {
	return s.pages(ctx, list(kind), queries)
}
