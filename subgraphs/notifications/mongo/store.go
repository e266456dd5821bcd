// Package mongo owns the storage of notifications on MongoDB. It uses no transactions, since the
// likes of a popular post would all conflict over one line of an inbox.
package mongo

import (
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/id"
	"tidings/internal/mongodb"
)

// Store implements notifications.Store.
type Store struct {
	acts  mongodb.Collection[act]
	inbox mongodb.Collection[line]
	marks mongodb.Collection[mark]
}

// mark says how far a recipient has read, or that a post was removed.
type mark struct {
	ID       id.ID  `bson:"_id"`
	Position string `bson:"position,omitempty"`
	Removed  bool   `bson:"removed,omitempty"`
}

// New returns the Store in a database.
func New(db *mongodb.DB) *Store {
	return &Store{
		acts:  mongodb.Declare[act](db, "acts", mongodb.Index{"recipient", "notification", "active", "position"}, mongodb.Index{"post"}, mongodb.Index{"actor"}),
		inbox: mongodb.Declare[line](db, "inbox", mongodb.Index{"recipient", "position"}, mongodb.Index{"post"}),
		marks: mongodb.Declare[mark](db, "marks"),
	}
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
