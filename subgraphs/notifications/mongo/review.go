package mongo

import (
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/subgraphs/notifications"
)

func byActor() mongodb.Index { return mongodb.Index{"actor", "_id"} }
func byPost() mongodb.Index  { return mongodb.Index{"post"} }

// ActsBy implements notifications.Store.
func (s *Store) ActsBy(ctx context.Context, actor, recipient id.ID, after notifications.Act, limit int) ([]notifications.Act, error) {
	keys := bson.M{"$gt": ""}
	filter := bson.M{"actor": actor, "_id": keys}
	if recipient != "" {
		filter["recipient"], keys["$gt"], keys["$lt"] = recipient, recipient+"/", recipient+"/"+mongodb.Top
	}
	if after.RecipientID != "" {
		keys["$gt"] = actKey(after)
	}
	return restored(s.acts.Find(ctx, filter, mongodb.First(limit, "_id").SetHint(byActor().Keys())))
}

// ActsAbout implements notifications.Store.
func (s *Store) ActsAbout(ctx context.Context, post, actor id.ID) ([]notifications.Act, error) {
	return restored(s.acts.Find(ctx, bson.M{"post": post, "actor": actor}, options.Find().SetHint(byPost().Keys())))
}

// SetHidden implements notifications.Store.
func (s *Store) SetHidden(ctx context.Context, acts []notifications.Act) error {
	updates := make([]mongodb.Update, len(acts))
	for i, a := range acts {
		updates[i].Filter = bson.M{"_id": actKey(a), "recipient": a.RecipientID, "version": a.Version}
		updates[i].Change = bson.M{"$set": bson.M{"hidden": a.Hidden}}
	}
	return s.acts.UpdateAll(ctx, updates)
}

func restored(stored []act, err error) ([]notifications.Act, error) {
	acts := make([]notifications.Act, len(stored))
	for i, a := range stored {
		acts[i] = notifications.Act(a)
	}
	return acts, err
}
