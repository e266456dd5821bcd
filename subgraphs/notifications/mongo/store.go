// Package mongo owns the storage of notifications on MongoDB. No transaction touches an inbox or its log,
// over which the likes of a popular post would all conflict.
package mongo

import (
	"context"
	"crypto/rand"

	"go.mongodb.org/mongo-driver/v2/bson"

	outbox "tidings/internal/events/mongo"
	"tidings/internal/id"
	"tidings/internal/mongodb"
)

// Store implements notifications.Store.
type Store struct {
	*outbox.Outbox
	acts  mongodb.Collection[act]
	inbox mongodb.Collection[line]
	marks mongodb.Collection[mark]

	heads       mongodb.Collection[head]
	changes     mongodb.Collection[change]
	preferences mongodb.Collection[preferences]
	leases      mongodb.Collection[lease]
	listeners   mongodb.Collection[listener]
}

// mark says how far a recipient has read, or that a post was removed.
type mark struct {
	ID       id.ID  `bson:"_id"`
	Position string `bson:"position,omitempty"`
	Removed  bool   `bson:"removed,omitempty"`
}

// New returns the Store in a database.
func New(db *mongodb.DB) *Store {
	s := &Store{
		Outbox: outbox.NewOutbox(db, "notifications"),
		acts:   mongodb.Declare[act](db, "acts", mongodb.Index{"recipient", "notification", "active", "position"}, byPost(), byActor()).ShardedBy("recipient"),
		inbox:  mongodb.Declare[line](db, "inbox", mongodb.Index{"recipient", "position"}, mongodb.Index{"post"}).ShardedBy("recipient"),
		marks:  mongodb.Declare[mark](db, "marks"),

		heads:       mongodb.Declare[head](db, "inbox_heads"),
		changes:     mongodb.Declare[change](db, "inbox_changes", mongodb.Index{"recipient", "sequence"}, mongodb.Index{"appendedAt"}).ShardedBy("recipient"),
		preferences: mongodb.Declare[preferences](db, "inbox_preferences"),
		leases:      mongodb.Declare[lease](db, "listener_leases", mongodb.Index{"until"}).Unsharded(),
		listeners:   mongodb.Declare[listener](db, "listeners", mongodb.Index{"session"}).Unsharded(),
	}
	s.heads.Seed(head{ID: epochID, Epoch: rand.Text()})
	return s
}

// MarkRead implements notifications.Store.
func (s *Store) MarkRead(ctx context.Context, recipient id.ID, position string) error {
	return s.marks.Update(ctx, mongodb.Update{Filter: bson.M{"_id": recipient}, Change: bson.M{"$max": bson.M{"position": position}}, Upsert: true})
}

// ReadMark implements notifications.Store.
func (s *Store) ReadMark(ctx context.Context, recipient id.ID) (string, error) {
	read, _, err := s.marks.One(ctx, bson.M{"_id": recipient})
	return read.Position, err
}

// RemovePost implements notifications.Store.
func (s *Store) RemovePost(ctx context.Context, post id.ID) error {
	err := s.marks.Update(ctx, mongodb.Update{Filter: bson.M{"_id": post}, Change: bson.M{"$set": bson.M{"removed": true}}, Upsert: true})
	if err != nil {
		return err
	}
	return s.purge(ctx, []id.ID{post})
}

// purge drops all that is stored about those of the posts that are marked as removed.
func (s *Store) purge(ctx context.Context, posts []id.ID) error {
	if len(posts) == 0 {
		return nil
	}
	removed, err := s.marks.Find(ctx, bson.M{"_id": mongodb.In(posts), "removed": true})
	if len(removed) == 0 || err != nil {
		return err
	}
	about := bson.M{"post": mongodb.In(id.Each(removed, func(m mark) id.ID { return m.ID }))}
	if err := s.inbox.Delete(ctx, about); err != nil {
		return err
	}
	return s.acts.Delete(ctx, about)
}
