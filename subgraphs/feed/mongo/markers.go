package mongo

import (
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/id"
	"tidings/internal/mongodb"
)

type marker struct {
	Key      string `bson:"_id"` // It starts with the owner, which is the shard key.
	Owner    id.ID  `bson:"owner"`
	Name     string `bson:"name"`
	Position string `bson:"position"`
}

// RaiseMarker implements feed.ActivityStore.
func (s *Store) RaiseMarker(ctx context.Context, owner id.ID, name, position string) error {
	return s.markers.Update(ctx, mongodb.Update{
		Filter: bson.M{"_id": string(owner) + "/" + name, "owner": owner},
		Change: bson.M{"$set": bson.M{"name": name}, "$max": bson.M{"position": position}}, Upsert: true,
	})
}

// DropMarker implements feed.ActivityStore.
func (s *Store) DropMarker(ctx context.Context, owner id.ID, name string) error {
	return s.markers.Delete(ctx, bson.M{"owner": owner, "name": name})
}

// Markers implements feed.ActivityStore.
func (s *Store) Markers(ctx context.Context, owner id.ID) (map[string]string, error) {
	markers, err := s.markers.Find(ctx, bson.M{"owner": owner})
	positions := make(map[string]string, len(markers))
	for _, m := range markers {
		positions[m.Name] = m.Position
	}
	return positions, err
}
