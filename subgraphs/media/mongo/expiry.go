package mongo

import (
	"context"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/id"
	"tidings/internal/mongodb"
)

// The field "due" of media is a time in milliseconds, or condemned, or missing.
const condemned = -1

// Due implements media.ExpiryStore.
func (s *Store) Due(ctx context.Context, now time.Time, newest id.ID, limit int) ([]id.ID, error) {
	return s.uploads.IDs(ctx, bson.M{"$or": []bson.M{
		{"due": bson.M{"$lte": now.UnixMilli()}},
		{"due": nil, "_id": bson.M{"$lt": newest}},
	}}, limit)
}

// Postpone implements media.ExpiryStore.
func (s *Store) Postpone(ctx context.Context, ids []id.ID, until time.Time) error {
	return s.updateEach(ctx, ids, bson.M{}, bson.M{"$max": bson.M{"due": until.UnixMilli()}})
}

// Reserve implements media.ExpiryStore.
func (s *Store) Reserve(ctx context.Context, owner id.ID, ids []id.ID, until time.Time) (int, error) {
	usable := bson.M{"owner": owner, "due": bson.M{"$ne": condemned}}
	if err := s.updateEach(ctx, ids, usable, bson.M{"$max": bson.M{"due": until.UnixMilli()}}); err != nil {
		return 0, err
	}
	usable["_id"] = mongodb.In(ids)
	reserved, err := s.uploads.Count(ctx, usable)
	return int(reserved), err
}

// Condemn implements media.ExpiryStore.
func (s *Store) Condemn(ctx context.Context, ids []id.ID, now time.Time) ([]id.ID, error) {
	due := bson.M{"due": bson.M{"$not": bson.M{"$gt": now.UnixMilli()}}}
	if err := s.updateEach(ctx, ids, due, bson.M{"$set": bson.M{"due": condemned}}); err != nil {
		return nil, err
	}
	return s.uploads.IDs(ctx, bson.M{"_id": mongodb.In(ids), "due": condemned}, len(ids))
}

func (s *Store) updateEach(ctx context.Context, ids []id.ID, filter, change bson.M) error {
	updates := make([]mongodb.Update, len(ids))
	for i, mediaID := range ids {
		updates[i] = mongodb.Update{Filter: bson.M{"_id": mediaID, "$and": bson.A{filter}}, Change: change}
	}
	return s.uploads.UpdateAll(ctx, updates)
}
