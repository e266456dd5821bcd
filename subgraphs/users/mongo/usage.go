package mongo

import (
	"context"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/subgraphs/users/partners"
)

// usage is the stored form of partners.Usage. Its _id starts with the day.
type usage struct {
	Day       string `bson:"day"`
	Partner   id.ID  `bson:"partner"`
	Operation string `bson:"operation"`
	Requests  int64  `bson:"requests"`
	Cost      int64  `bson:"cost"`
	Refused   int64  `bson:"refused"`
}

func usageKey(writer string, u partners.Usage) string {
	return strings.Join([]string{u.Day, string(u.Partner), writer, u.Operation}, "/")
}

// SaveUsage implements partners.UsageStore.
func (s *Store) SaveUsage(ctx context.Context, writer string, totals []partners.Usage) error {
	updates := make([]mongodb.Update, len(totals))
	for i, u := range totals {
		updates[i] = mongodb.Update{Filter: bson.M{"_id": usageKey(writer, u)}, Change: bson.M{"$max": usage(u)}, Upsert: true}
	}
	return s.usage.UpdateAll(ctx, updates)
}

// Usage implements partners.UsageStore.
func (s *Store) Usage(ctx context.Context, since string) (all []partners.Usage, err error) {
	line := bson.D{{Key: "day", Value: "$day"}, {Key: "partner", Value: "$partner"}, {Key: "operation", Value: "$operation"}}
	sums, err := mongodb.Aggregate[usage](ctx, s.usage,
		bson.M{"$match": bson.M{"_id": bson.M{"$gte": since}}},
		bson.M{"$group": bson.M{"_id": line, "requests": bson.M{"$sum": "$requests"}, "cost": bson.M{"$sum": "$cost"}, "refused": bson.M{"$sum": "$refused"}}},
		bson.M{"$sort": bson.M{"_id": 1}},
		bson.M{"$replaceWith": bson.M{"$mergeObjects": bson.A{"$$ROOT", "$_id"}}})
	for _, sum := range sums {
		all = append(all, partners.Usage(sum))
	}
	return all, err
}

// DeleteUsage implements partners.UsageStore.
func (s *Store) DeleteUsage(ctx context.Context, before string) error {
	return s.usage.Delete(ctx, bson.M{"_id": bson.M{"$lt": before}})
}
