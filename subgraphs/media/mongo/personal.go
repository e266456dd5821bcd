package mongo

import (
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/id"
	"tidings/internal/mongodb"
)

// Owned implements media.PersonalStore.
func (s *Store) Owned(ctx context.Context, owner, after id.ID, limit int) ([]id.ID, error) {
	owned, err := s.uploads.Find(ctx, bson.M{"owner": owner, "_id": bson.M{"$gt": after}}, mongodb.First(limit, "_id"))
	return id.Each(owned, func(u upload) id.ID { return u.ID }), err
}

// Erase implements media.PersonalStore.
func (s *Store) Erase(ctx context.Context, ids []id.ID) error { return s.Delete(ctx, ids) }
