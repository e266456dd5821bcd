package mongodb

import (
	"context"
	"errors"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
)

// batchSize lets most results come in one reply. The server's first would hold 101 documents.
const batchSize = 10_000

// Collection holds documents of type D. Its methods wait for set-up, keep to the time limit and
// report outages.
type Collection[D any] struct {
	db         *DB
	collection *mongo.Collection
}

// In matches any of the values.
func In[T ~string](values []T) bson.M { return bson.M{"$in": values} }

// Find returns the documents that match.
func (c Collection[D]) Find(ctx context.Context, filter bson.M, opts ...options.Lister[options.FindOptions]) ([]D, error) {
	return all[D](ctx, c.db, func(ctx context.Context) (*mongo.Cursor, error) {
		return c.collection.Find(ctx, filter, append(opts, options.Find().SetBatchSize(batchSize))...)
	})
}

// One returns a document that matches, and whether there is one.
func (c Collection[D]) One(ctx context.Context, filter bson.M) (D, bool, error) {
	return c.single(ctx, func(ctx context.Context) *mongo.SingleResult { return c.collection.FindOne(ctx, filter) })
}

// Count returns how many documents match.
func (c Collection[D]) Count(ctx context.Context, filter bson.M) (count int64, err error) {
	err = c.db.call(ctx, func(ctx context.Context) error {
		count, err = c.collection.CountDocuments(ctx, filter)
		return err
	})
	return count, err
}

// Insert adds the documents, if there are any, in any order.
func (c Collection[D]) Insert(ctx context.Context, documents ...D) error {
	if len(documents) == 0 {
		return nil
	}
	return c.db.call(ctx, func(ctx context.Context) error {
		_, err := c.collection.InsertMany(ctx, documents, options.InsertMany().SetOrdered(false))
		return err
	})
}

// Modify changes a document that matches. It returns the result, and whether there was one.
func (c Collection[D]) Modify(ctx context.Context, filter, change bson.M) (D, bool, error) {
	return c.single(ctx, func(ctx context.Context) *mongo.SingleResult {
		return c.collection.FindOneAndUpdate(ctx, filter, change, options.FindOneAndUpdate().SetReturnDocument(options.After))
	})
}

// Upsert is Modify, but makes the document if there is none. The filter must hold its _id.
func (c Collection[D]) Upsert(ctx context.Context, filter, change bson.M) (document D, err error) {
	err = c.upserting(ctx, 1, func(ctx context.Context) error {
		return c.collection.FindOneAndUpdate(ctx, filter, change, options.FindOneAndUpdate().SetReturnDocument(options.After).SetUpsert(true)).Decode(&document)
	})
	return document, err
}

// Update is a change to the document that a filter matches.
type Update struct {
	Filter, Change bson.M
	Upsert         bool // Make the document if there is none. The filter must then hold its _id.
}

// Update applies the updates in order, with one command. Outside a transaction, some may be applied twice.
// To keep the order, a router waits for one shard before it turns to the next: UpdateAll does not.
func (c Collection[D]) Update(ctx context.Context, updates ...Update) error {
	return c.update(ctx, updates, true)
}

// UpdateAll is Update for any number of updates, in any order.
func (c Collection[D]) UpdateAll(ctx context.Context, updates []Update) error {
	return inChunks(updates, func(some []Update) error { return c.update(ctx, some, false) })
}

func (c Collection[D]) update(ctx context.Context, updates []Update, ordered bool) error {
	if len(updates) == 0 {
		return nil
	}
	models := make([]mongo.WriteModel, len(updates))
	for i, u := range updates {
		models[i] = mongo.NewUpdateOneModel().SetFilter(u.Filter).SetUpdate(u.Change).SetUpsert(u.Upsert)
	}
	return c.upserting(ctx, len(models), func(ctx context.Context) error {
		_, err := c.collection.BulkWrite(ctx, models, options.BulkWrite().SetOrdered(ordered))
		return err
	})
}

// upserting repeats a command of n upserts, each of which can once lose a race to make its document.
// The server does that itself only if the filter is the _id alone.
func (c Collection[D]) upserting(ctx context.Context, n int, command func(context.Context) error) error {
	return c.db.call(ctx, func(ctx context.Context) error {
		for lost := 0; ; lost++ {
			if err := command(ctx); !mongo.IsDuplicateKeyError(err) || lost == n || mongo.SessionFromContext(ctx) != nil {
				return err
			}
		}
	})
}

// Delete removes the documents that match.
func (c Collection[D]) Delete(ctx context.Context, filter bson.M) error {
	return c.db.call(ctx, func(ctx context.Context) error {
		_, err := c.collection.DeleteMany(ctx, filter)
		return err
	})
}

// DeleteEach removes the documents that have these _ids. Each goes to its own shard, where a Delete that
// needs more than one shard goes to all.
func (c Collection[D]) DeleteEach(ctx context.Context, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	models := make([]mongo.WriteModel, len(ids))
	for i, key := range ids {
		models[i] = mongo.NewDeleteOneModel().SetFilter(bson.M{"_id": key})
	}
	return c.db.call(ctx, func(ctx context.Context) error {
		_, err := c.collection.BulkWrite(ctx, models, options.BulkWrite().SetOrdered(false))
		return err
	})
}

// Aggregate returns the results of a pipeline. In its expressions a string that starts with $ names
// a field, so values go in $literal.
func Aggregate[R, D any](ctx context.Context, c Collection[D], pipeline ...bson.M) ([]R, error) {
	return all[R](ctx, c.db, func(ctx context.Context) (*mongo.Cursor, error) {
		return c.collection.Aggregate(ctx, pipeline, options.Aggregate().SetBatchSize(batchSize))
	})
}

func all[R any](ctx context.Context, db *DB, query func(context.Context) (*mongo.Cursor, error)) ([]R, error) {
	var results []R
	err := db.call(ctx, func(ctx context.Context) error {
		cursor, err := query(ctx)
		if err != nil {
			return err
		}
		return cursor.All(ctx, &results)
	})
	return results, err
}

func (c Collection[D]) single(ctx context.Context, query func(context.Context) *mongo.SingleResult) (document D, found bool, err error) {
	err = c.db.call(ctx, func(ctx context.Context) error { return query(ctx).Decode(&document) })
	if errors.Is(err, mongo.ErrNoDocuments) {
		return document, false, nil
	}
	return document, err == nil, err
}
