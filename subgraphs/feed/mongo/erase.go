package mongo

import (
	"context"
	"errors"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/id"
	"tidings/internal/mongodb"
)

// EraseChanges implements feed.ActivityStore.
func (s *Store) EraseChanges(ctx context.Context, posts []id.ID) error {
	return s.changes.Delete(ctx, bson.M{"post": mongodb.In(posts)})
}

// EraseAccount implements feed.ActivityStore. It first finishes any append that a dead process left in the head.
func (s *Store) EraseAccount(ctx context.Context, account id.ID) error {
	head, _, err := s.head.One(ctx, bson.M{"_id": headID})
	if len(head.Pending) > 0 {
		err = s.publish(ctx, head)
	}
	// Keys are any text, so their range ends where the slash before them is outranked.
	keys := keyClaim(account, "")
	return errors.Join(err,
		s.changes.Delete(ctx, bson.M{"actor": account}),
		s.claims.Delete(ctx, bson.M{"_id": bson.M{"$gt": keys, "$lt": keys[:len(keys)-1] + "0"}}),
		s.markers.Delete(ctx, bson.M{"owner": account}),
		s.pulled.Delete(ctx, bson.M{"_id": account}))
}
