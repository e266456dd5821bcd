package mongo

import (
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/internal/page"
	"tidings/subgraphs/notifications"
)

// act is the stored form of notifications.Act. Its _id starts with the recipient, which is the shard key.
type act struct {
	NotificationID id.ID              `bson:"notification"`
	RecipientID    id.ID              `bson:"recipient"`
	ActorID        id.ID              `bson:"actor"`
	Kind           notifications.Kind `bson:"kind"`
	PostID         id.ID              `bson:"post"`
	Active         bool               `bson:"active"`
	Version        int64              `bson:"version"`
	Position       string             `bson:"position"`
}

// Record implements notifications.Store. It looks for a post's removal last, and RemovePost marks
// that first, so whichever way they race, one of them drops the acts.
func (s *Store) Record(ctx context.Context, acts []notifications.Act, place func() string) error {
	var updates []mongodb.Update
	for _, a := range acts {
		a.Position = place()
		key := lineKey(a) + "/" + string(a.ActorID)
		updates = append(updates, mongodb.Update{
			Filter: bson.M{"_id": key, "recipient": a.RecipientID},
			Change: bson.M{"$setOnInsert": act(a)}, Upsert: true,
		}, mongodb.Update{
			Filter: bson.M{"_id": key, "recipient": a.RecipientID, "version": bson.M{"$lt": a.Version}},
			Change: bson.M{"$set": bson.M{"active": a.Active, "version": a.Version}},
		})
	}
	if err := s.acts.Update(ctx, updates...); err != nil {
		return err
	}
	if err := s.relist(ctx, acts); err != nil {
		return err
	}
	return s.purge(ctx, id.Each(acts, func(a notifications.Act) id.ID { return a.PostID }))
}

// Acts implements notifications.Store.
func (s *Store) Acts(ctx context.Context, recipient id.ID, ids []id.ID, above string, limit int) (map[id.ID][]notifications.Act, error) {
	var queries []page.Query
	for _, notification := range id.Unique(ids) {
		queries = append(queries, page.Query{Owner: notification, Limit: limit})
	}
	lists, err := s.acts.Lists(ctx, "notification", bson.M{"recipient": recipient, "active": true, "position": bson.M{"$gt": above}}, queries)
	groups := make(map[id.ID][]notifications.Act, len(lists))
	for _, list := range lists {
		for _, a := range list {
			groups[a.NotificationID] = append(groups[a.NotificationID], notifications.Act(a))
		}
	}
	return groups, err
}
