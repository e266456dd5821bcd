// Package mongo owns the storage on MongoDB of the erasures that are under way.
package mongo

import (
	"context"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/subgraphs/users/personal"
)

// Store implements personal.Store.
type Store struct {
	erasures   mongodb.Collection[erasure]
	tombstones mongodb.Collection[struct{}]
}

// erasure is the stored form of personal.Erasure.
type erasure struct {
	Account id.ID          `bson:"_id"`
	Stage   personal.Stage `bson:"stage"`
	Due     time.Time      `bson:"due"`
	Version int64          `bson:"version"`
}

// New returns the Store in a database.
func New(db *mongodb.DB) *Store {
	return &Store{mongodb.Declare[erasure](db, "erasures", mongodb.Index{"due"}), mongodb.Declare[struct{}](db, "tombstones")}
}

// Request implements personal.Store. The upsert comes second, in case the erasure finishes in between.
func (s *Store) Request(ctx context.Context, account id.ID, due time.Time) error {
	return s.erasures.Update(ctx, mongodb.Update{
		Filter: bson.M{"_id": account, "stage": bson.M{"$gte": personal.Rechecking}},
		Change: bson.M{"$set": bson.M{"stage": personal.Rechecking}, "$inc": bson.M{"version": 1}},
	}, mongodb.Update{
		Filter: bson.M{"_id": account}, Change: bson.M{"$setOnInsert": erasure{account, personal.Retracting, due, 1}}, Upsert: true,
	})
}

// Due implements personal.Store.
func (s *Store) Due(ctx context.Context, now time.Time, limit int) ([]personal.Erasure, error) {
	found, err := s.erasures.Find(ctx, bson.M{"due": bson.M{"$lte": now}}, mongodb.First(limit, "due"))
	due := make([]personal.Erasure, len(found))
	for i, e := range found {
		due[i] = personal.Erasure(e)
	}
	return due, err
}

// Save implements personal.Store.
func (s *Store) Save(ctx context.Context, e personal.Erasure) (bool, error) {
	_, saved, err := s.erasures.Modify(ctx, bson.M{"_id": e.Account, "version": e.Version},
		bson.M{"$set": bson.M{"stage": e.Stage, "due": e.Due, "version": e.Version + 1}})
	return saved, err
}

// Finish implements personal.Store.
func (s *Store) Finish(ctx context.Context, e personal.Erasure) error {
	return s.erasures.Delete(ctx, bson.M{"_id": e.Account, "version": e.Version})
}

// Bury implements personal.Store.
func (s *Store) Bury(ctx context.Context, tombstone string) error {
	return s.tombstones.Update(ctx, mongodb.Update{Filter: bson.M{"_id": tombstone}, Change: bson.M{"$setOnInsert": bson.M{"_id": tombstone}}, Upsert: true})
}

// Buried implements personal.Store.
func (s *Store) Buried(ctx context.Context, tombstone string) (bool, error) {
	_, found, err := s.tombstones.One(ctx, bson.M{"_id": tombstone})
	return found, err
}
