package mongodb

import (
	"cmp"
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"tidings/internal/id"
	"tidings/internal/page"
)

// Top sorts after every position, since those are printable ASCII.
const Top = "\x7f"

// Lists answers each query, in order, with one command. A list is the documents that match the
// filter and have the query's owner in the field owner, by falling "position". Given an index on
// those fields that ends in the position, it reads no more of any list than the greatest limit.
func (c Collection[D]) Lists(ctx context.Context, owner string, filter bson.M, queries []page.Query) ([][]D, error) {
	if len(queries) == 0 {
		return nil, nil
	}
	asked, longest := make([]bson.M, len(queries)), 1
	for i, q := range queries {
		asked[i] = bson.M{"query": i, "owner": q.Owner, "after": cmp.Or(q.After, Top)}
		longest = max(longest, q.Limit) // $limit takes only a constant.
	}
	pipeline := []bson.M{
		{"$documents": bson.M{"$literal": asked}},
		{"$lookup": bson.M{
			"from": c.collection.Name(), "localField": "owner", "foreignField": owner, "as": "list",
			"let": bson.M{"after": "$after"},
			"pipeline": []bson.M{
				{"$match": filter},
				{"$match": bson.M{"$expr": bson.M{"$lt": bson.A{"$position", "$$after"}}}},
				{"$sort": bson.M{"position": -1}},
				{"$limit": longest},
			},
		}},
	}
	type answer struct {
		Query int `bson:"query"`
		List  []D `bson:"list"`
	}
	answers, err := all[answer](ctx, c.db, func(ctx context.Context) (*mongo.Cursor, error) {
		return c.db.database.Aggregate(ctx, pipeline, options.Aggregate().SetBatchSize(batchSize))
	})
	if err != nil {
		return nil, err
	}
	lists := make([][]D, len(queries))
	for _, a := range answers {
		lists[a.Query] = a.List[:min(len(a.List), queries[a.Query].Limit)]
	}
	return lists, nil
}

// key is any document, read for its _id alone.
type key struct {
	ID id.ID `bson:"_id"`
}

// Scan returns the _ids above after, in ascending order.
func (c Collection[D]) Scan(ctx context.Context, after id.ID, limit int) ([]id.ID, error) {
	keys, err := Collection[key](c).Find(ctx, bson.M{"_id": bson.M{"$gt": after}}, First(limit, "_id").SetProjection(bson.M{"_id": 1}))
	return id.Each(keys, func(k key) id.ID { return k.ID }), err
}

// IDs returns the _ids of up to limit documents that match.
func (c Collection[D]) IDs(ctx context.Context, filter bson.M, limit int) ([]id.ID, error) {
	keys, err := Collection[key](c).Find(ctx, filter, options.Find().SetLimit(int64(limit)).SetProjection(bson.M{"_id": 1}))
	return id.Each(keys, func(k key) id.ID { return k.ID }), err
}

// First has Find return the documents that are lowest in a field, up to a limit above zero.
func First(limit int, field string) *options.FindOptionsBuilder {
	return options.Find().SetSort(bson.M{field: 1}).SetLimit(int64(limit))
}
