package mongo

import (
	"context"
	"slices"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/subgraphs/notifications"
)

type lease struct {
	ID string `bson:"_id"`
}

// listener has the _id LEASE/SESSION.
type listener struct {
	SessionID id.ID  `bson:"session"`
	LeaseID   string `bson:"lease"`
}

// Renew implements notifications.ListenerStore. The lease comes first, so that DropLeases finds all its listeners.
func (s *Store) Renew(ctx context.Context, l notifications.Lease, came, left []id.ID) error {
	if err := s.leases.Update(ctx, mongodb.Update{Filter: bson.M{"_id": l.ID}, Change: bson.M{"$set": bson.M{"until": l.Until}}, Upsert: true}); err != nil {
		return err
	}
	added := make([]mongodb.Update, len(came))
	for i, session := range came {
		added[i] = mongodb.Update{Filter: bson.M{"_id": l.ID + "/" + string(session)}, Change: bson.M{"$set": listener{session, l.ID}}, Upsert: true}
	}
	if err := s.listeners.Update(ctx, added...); err != nil || len(left) == 0 {
		return err
	}
	return s.listeners.Delete(ctx, bson.M{"session": mongodb.In(left), "lease": l.ID})
}

// Listening implements notifications.ListenerStore.
func (s *Store) Listening(ctx context.Context, sessions []id.ID, now time.Time) ([]id.ID, error) {
	found, err := s.listeners.Find(ctx, bson.M{"session": mongodb.In(sessions)})
	if len(found) == 0 || err != nil {
		return nil, err
	}
	claimed := make([]string, len(found))
	for i, l := range found {
		claimed[i] = l.LeaseID
	}
	held, err := s.leases.Find(ctx, bson.M{"_id": mongodb.In(claimed), "until": bson.M{"$gt": now}})
	found = slices.DeleteFunc(found, func(l listener) bool { return !slices.Contains(held, lease{l.LeaseID}) })
	return id.Each(found, func(l listener) id.ID { return l.SessionID }), err
}

// DropLeases implements notifications.ListenerStore.
func (s *Store) DropLeases(ctx context.Context, before time.Time) error {
	lapsed, err := s.leases.Find(ctx, bson.M{"until": bson.M{"$lt": before}})
	for _, l := range lapsed {
		if err := s.listeners.Delete(ctx, bson.M{"_id": bson.M{"$gt": l.ID + "/", "$lt": l.ID + "/" + mongodb.Top}}); err != nil {
			return err
		}
		if err := s.leases.Delete(ctx, bson.M{"_id": l.ID}); err != nil {
			return err
		}
	}
	return err
}
