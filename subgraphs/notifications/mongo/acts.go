package mongo

import (
	"context"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/events"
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
	Hidden         bool               `bson:"hidden,omitempty"`
}

// newAct is an act's first version.
type newAct struct {
	Act    act  `bson:",inline"`
	Untold bool `bson:"untold,omitempty"` // Its event has yet to be committed.
}

func actKey(a notifications.Act) string { return lineKey(a) + "/" + string(a.ActorID) }

// Record implements notifications.Store. It looks for a post's removal last, and RemovePost marks
// that first, so whichever way they race, one of them drops the acts.
func (s *Store) Record(ctx context.Context, acts []notifications.Act, place func() string, gained func(notifications.Act) events.Event) error {
	var updates []mongodb.Update
	for _, a := range acts {
		a.Position = place()
		key := actKey(a)
		updates = append(updates, mongodb.Update{
			Filter: bson.M{"_id": key, "recipient": a.RecipientID},
			Change: bson.M{"$setOnInsert": newAct{act(a), a.Active}}, Upsert: true,
		}, mongodb.Update{
			Filter: bson.M{"_id": key, "recipient": a.RecipientID, "version": bson.M{"$lt": a.Version}},
			Change: bson.M{"$set": bson.M{"active": a.Active, "version": a.Version, "hidden": a.Hidden}},
		})
	}
	if err := s.acts.Update(ctx, updates...); err != nil {
		return err
	}
	if err := s.relist(ctx, acts); err != nil {
		return err
	}
	if err := s.purge(ctx, id.Each(acts, func(a notifications.Act) id.ID { return a.PostID })); err != nil {
		return err
	}
	return s.tell(ctx, slices.DeleteFunc(slices.Clone(acts), func(a notifications.Act) bool { return !a.Active }), gained)
}

// tell commits the event of each act that is untold. An act in the transaction would hold up its other
// versions, so it is marked afterwards, and a crash or a race repeats the event.
func (s *Store) tell(ctx context.Context, acts []notifications.Act, gained func(notifications.Act) events.Event) error {
	var caused []events.Event
	var told []mongodb.Update
	for _, a := range acts {
		filter := bson.M{"_id": actKey(a), "recipient": a.RecipientID, "untold": true}
		if _, untold, err := s.acts.One(ctx, filter); err != nil {
			return err
		} else if untold {
			caused, told = append(caused, gained(a)), append(told, mongodb.Update{Filter: filter, Change: bson.M{"$unset": bson.M{"untold": ""}}})
		}
	}
	if len(caused) == 0 {
		return nil
	}
	if err := s.Commit(ctx, func(context.Context) ([]events.Event, error) { return caused, nil }); err != nil {
		return err
	}
	return s.acts.Update(ctx, told...)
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
