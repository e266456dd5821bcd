// Package mongo owns the storage of endpoints and deliveries on MongoDB.
package mongo

import (
	"context"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/subgraphs/notifications/delivery"
)

// Store implements delivery.Store.
type Store struct {
	endpoints  mongodb.Collection[endpoint]
	deliveries mongodb.Collection[record]
}

type record struct {
	ID         id.ID            `bson:"_id"`
	Channel    delivery.Channel `bson:"channel"`
	Endpoint   string           `bson:"endpoint"`
	HolderID   id.ID            `bson:"holder"`
	AccountID  id.ID            `bson:"account"`
	Topic      string           `bson:"topic"`
	SubjectID  id.ID            `bson:"subject"`
	State      delivery.State   `bson:"state"`
	StatusCode int              `bson:"statusCode"`
	Reason     string           `bson:"reason"`
	Attempts   int              `bson:"attempts"`
	Due        time.Time        `bson:"due"`
	ExpiresAt  time.Time        `bson:"expires"`
	Version    int64            `bson:"version"`
}

// New returns the Store in a database.
func New(db *mongodb.DB) *Store {
	type index = mongodb.Index
	return &Store{
		endpoints: mongodb.Declare[endpoint](db, "endpoints", index{"holder"}, index{"owner", "_id"}, index{"channel", "_id"}, index{"sealed"}),
		deliveries: mongodb.Declare[record](db, "deliveries",
			index{"state", "due", "channel", "endpoint"}, index{"holder", "_id"}, index{"account", "_id"}, index{"expires"}),
	}
}

func (s *Store) find(ctx context.Context, filter bson.M, order *options.FindOptionsBuilder) (deliveries []delivery.Delivery, _ error) {
	found, err := s.deliveries.Find(ctx, filter, order)
	for _, r := range found {
		deliveries = append(deliveries, delivery.Delivery(r))
	}
	return deliveries, err
}

// Add implements delivery.Store.
func (s *Store) Add(ctx context.Context, deliveries []delivery.Delivery) error {
	updates := make([]mongodb.Update, len(deliveries))
	for i, d := range deliveries {
		updates[i] = mongodb.Update{Filter: bson.M{"_id": d.ID}, Change: bson.M{"$setOnInsert": record(d)}, Upsert: true}
	}
	return s.deliveries.UpdateAll(ctx, updates)
}

// Due implements delivery.Store.
func (s *Store) Due(ctx context.Context, now time.Time, channels []delivery.Channel, busy []string, limit int) ([]delivery.Delivery, error) {
	if len(channels) == 0 {
		return nil, nil
	}
	return s.find(ctx, bson.M{
		"state": delivery.Pending, "due": bson.M{"$lte": now}, "channel": mongodb.In(channels), "endpoint": bson.M{"$nin": append([]string{}, busy...)},
	}, mongodb.First(limit, "due"))
}

// Save implements delivery.Store.
func (s *Store) Save(ctx context.Context, d delivery.Delivery) (bool, error) {
	_, saved, err := s.deliveries.Modify(ctx, bson.M{"_id": d.ID, "version": d.Version}, bson.M{"$set": bson.M{
		"state": d.State, "statusCode": d.StatusCode, "reason": d.Reason, "attempts": d.Attempts, "due": d.Due, "expires": d.ExpiresAt, "version": d.Version + 1,
	}})
	return saved, err
}

// Deliveries implements delivery.Store.
func (s *Store) Deliveries(ctx context.Context, f delivery.Filter, limit int) ([]delivery.Delivery, error) {
	var all []bson.M
	for field, value := range map[string]string{"_id": string(f.ID), "holder": string(f.HolderID), "account": string(f.AccountID), "state": string(f.State)} {
		if value != "" {
			all = append(all, bson.M{field: value})
		}
	}
	if f.Before != "" {
		all = append(all, bson.M{"_id": bson.M{"$lt": f.Before}})
	}
	return s.find(ctx, bson.M{"$and": all}, options.Find().SetSort(bson.M{"_id": -1}).SetLimit(int64(limit)))
}

// Backlog implements delivery.Store.
func (s *Store) Backlog(ctx context.Context) ([]delivery.Backlog, error) {
	type group struct {
		Channel delivery.Channel `bson:"_id"`
		Waiting int              `bson:"waiting"`
		First   id.ID            `bson:"first"`
	}
	groups, err := mongodb.Aggregate[group](ctx, s.deliveries,
		bson.M{"$match": bson.M{"state": delivery.Pending}},
		bson.M{"$group": bson.M{"_id": "$channel", "waiting": bson.M{"$sum": 1}, "first": bson.M{"$min": "$_id"}}},
		bson.M{"$sort": bson.M{"_id": 1}})
	backlog := make([]delivery.Backlog, len(groups))
	for i, g := range groups {
		backlog[i] = delivery.Backlog{Channel: g.Channel, Waiting: g.Waiting, Oldest: g.First.Time()}
	}
	return backlog, err
}

// DeleteExpired implements delivery.Store.
func (s *Store) DeleteExpired(ctx context.Context, before time.Time) error {
	return s.deliveries.Delete(ctx, bson.M{"expires": bson.M{"$lt": before}})
}

// Erase implements delivery.Store.
func (s *Store) Erase(ctx context.Context, account id.ID) error {
	if err := s.endpoints.Delete(ctx, bson.M{"owner": account}); err != nil {
		return err
	}
	return s.deliveries.Delete(ctx, bson.M{"account": account})
}
