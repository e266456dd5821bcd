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

type endpoint struct {
	Key      string           `bson:"_id"`
	Channel  delivery.Channel `bson:"channel"`
	HolderID id.ID            `bson:"holder"`
	OwnerID  id.ID            `bson:"owner"`
	Sealed   string           `bson:"sealed"`
	Since    time.Time        `bson:"since"`
}

func (s *Store) findEndpoints(ctx context.Context, filter bson.M, order *options.FindOptionsBuilder) (endpoints []delivery.Endpoint, _ error) {
	found, err := s.endpoints.Find(ctx, filter, order)
	for _, e := range found {
		endpoints = append(endpoints, delivery.Endpoint(e))
	}
	return endpoints, err
}

// PutEndpoint implements delivery.Store. Of two that race for one holder, both keep the one that was written last.
func (s *Store) PutEndpoint(ctx context.Context, e delivery.Endpoint) error {
	change := bson.M{"$set": endpoint(e), "$currentDate": bson.M{"written": bson.M{"$type": "timestamp"}}}
	if err := s.endpoints.Update(ctx, mongodb.Update{Filter: bson.M{"_id": e.Key}, Change: change, Upsert: true}); err != nil {
		return err
	}
	// Two shards can give the same timestamp, and racing callers must agree on which one stays.
	latestFirst := bson.D{{Key: "written", Value: -1}, {Key: "_id", Value: -1}}
	held, err := s.findEndpoints(ctx, bson.M{"holder": e.HolderID}, options.Find().SetSort(latestFirst))
	for i := 1; i < len(held) && err == nil; i++ {
		err = s.RemoveEndpoint(ctx, held[i])
	}
	return err
}

// Endpoint implements delivery.Store.
func (s *Store) Endpoint(ctx context.Context, key string) (*delivery.Endpoint, error) {
	e, found, err := s.endpoints.One(ctx, bson.M{"_id": key})
	if !found {
		return nil, err
	}
	return new(delivery.Endpoint(e)), nil
}

// EndpointsOf implements delivery.Store.
func (s *Store) EndpointsOf(ctx context.Context, owner id.ID) ([]delivery.Endpoint, error) {
	return s.findEndpoints(ctx, bson.M{"owner": owner}, options.Find().SetSort(bson.M{"_id": 1}))
}

// Endpoints implements delivery.Store.
func (s *Store) Endpoints(ctx context.Context, channel delivery.Channel, after string, limit int) ([]delivery.Endpoint, error) {
	return s.findEndpoints(ctx, bson.M{"channel": channel, "_id": bson.M{"$gt": after}}, mongodb.First(limit, "_id"))
}

// Stale implements delivery.Store.
func (s *Store) Stale(ctx context.Context, prefix string, limit int) ([]delivery.Endpoint, error) {
	outside := []bson.M{{"sealed": bson.M{"$lt": prefix}}, {"sealed": bson.M{"$gt": prefix + mongodb.Top}}}
	return s.findEndpoints(ctx, bson.M{"$or": outside}, options.Find().SetLimit(int64(limit)))
}

// Reseal implements delivery.Store.
func (s *Store) Reseal(ctx context.Context, e delivery.Endpoint, sealed string) error {
	return s.endpoints.Update(ctx, mongodb.Update{Filter: bson.M{"_id": e.Key, "sealed": e.Sealed}, Change: bson.M{"$set": bson.M{"sealed": sealed}}})
}

// RemoveEndpoint implements delivery.Store.
func (s *Store) RemoveEndpoint(ctx context.Context, e delivery.Endpoint) error {
	return s.endpoints.Delete(ctx, bson.M{"_id": e.Key, "sealed": e.Sealed})
}

// Release implements delivery.Store.
func (s *Store) Release(ctx context.Context, holder id.ID) error {
	return s.endpoints.Delete(ctx, bson.M{"holder": holder})
}
