package mongodb

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cenkalti/backoff/v5"
	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
	"golang.org/x/sync/errgroup"

	"tidings/internal/backend"
)

// format is the version of the collections and their documents. Adding to them does not change it.
const format = 1

const namespaceExists = 48

// buildTries take about a quarter of a minute.
const buildTries = 8

var errLaterFormat = errors.New("a later release has written this database")

// step makes part of the schema, unless it is there. Steps run in any order, several at once.
type step func(context.Context) error

// Index is the fields of an index, all ascending.
type Index []string

// Keys returns the index as the server names it, in a hint for one.
func (i Index) Keys() bson.D {
	keys := make(bson.D, len(i))
	for n, field := range i {
		keys[n] = bson.E{Key: field, Value: 1}
	}
	return keys
}

// Declare returns a collection of documents of type D, which is made before the database is next used.
func Declare[D any](db *DB, name string, indexes ...Index) Collection[D] {
	collection := db.database.Collection(name)
	db.require(func(ctx context.Context) error {
		if len(indexes) == 0 {
			// A transaction that spans shards cannot make a collection by writing to it.
			err := db.database.CreateCollection(ctx, name)
			if slices.Contains(mongo.ErrorCodes(err), namespaceExists) {
				return nil
			}
			return err
		}
		models := make([]mongo.IndexModel, len(indexes))
		for i, index := range indexes {
			models[i].Keys = index.Keys()
		}
		return build(ctx, collection, models...)
	})
	return Collection[D]{db: db, collection: collection}.ShardedBy("_id")
}

// Partial adds an index of the documents that have a field. Only queries that test the field can use it.
func (c Collection[D]) Partial(field string, index Index) {
	c.db.require(func(ctx context.Context) error {
		return build(ctx, c.collection, mongo.IndexModel{
			Keys: index.Keys(), Options: options.Index().SetPartialFilterExpression(bson.M{field: bson.M{"$exists": true}}),
		})
	})
}

// build asks for indexes until the server lists them. While another command is making the collection,
// MongoDB 8.0 can take it for one that has been dropped, and then answers that all is well and builds nothing.
func build(ctx context.Context, collection *mongo.Collection, indexes ...mongo.IndexModel) error {
	_, err := backoff.Retry(ctx, func() ([]mongo.IndexSpecification, error) {
		names, err := collection.Indexes().CreateMany(ctx, indexes)
		if err != nil {
			return nil, backoff.Permanent(err)
		}
		built, err := collection.Indexes().ListSpecifications(ctx)
		if err != nil {
			return nil, backoff.Permanent(err)
		}
		for _, name := range names {
			if !slices.ContainsFunc(built, func(index mongo.IndexSpecification) bool { return index.Name == name }) {
				return nil, fmt.Errorf("MongoDB has not built the index %s of %s", name, collection.Name())
			}
		}
		return built, nil
	}, backoff.WithMaxTries(buildTries))
	return err
}

// Seed has set-up insert a document, unless one has its _id. That comes last, once the collection is sharded.
func (c Collection[D]) Seed(document D) {
	defer c.db.require()
	c.db.mu.Lock()
	defer c.db.mu.Unlock()
	c.db.seeds = append(c.db.seeds, func(ctx context.Context) error {
		if _, err := c.collection.InsertOne(ctx, document); !mongo.IsDuplicateKeyError(err) {
			return err
		}
		return nil
	})
}

// require adds to the schema, and has the next call set all of it up.
func (db *DB) require(more ...step) {
	db.mu.Lock()
	defer db.mu.Unlock()
	steps := slices.Concat(db.steps, more)
	db.steps = steps
	db.setup.Store(backend.NewSetup(func(ctx context.Context) error {
		if err := db.checkFormat(ctx); err != nil {
			return err
		}
		if err := together(ctx, steps); err != nil {
			return err
		}
		if err := db.shardEmpty(ctx); err != nil {
			return err
		}
		db.mu.Lock()
		seeds := db.seeds
		db.mu.Unlock()
		return together(ctx, seeds)
	}))
}

func together(ctx context.Context, steps []step) error {
	var group errgroup.Group
	group.SetLimit(8) // A hundred at once would take all the server's tickets, and stall its other work.
	for _, step := range steps {
		group.Go(func() error { return step(ctx) })
	}
	return group.Wait()
}

// checkFormat records the format in a new database, and refuses a later one.
func (db *DB) checkFormat(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, db.timeout)
	defer cancel()
	var stored struct {
		Format int `bson:"format"`
	}
	err := db.database.Collection("schema").FindOneAndUpdate(ctx, bson.M{"_id": "tidings"}, bson.M{"$setOnInsert": bson.M{"format": format}},
		options.FindOneAndUpdate().SetUpsert(true).SetReturnDocument(options.After)).Decode(&stored)
	if err == nil && stored.Format > format {
		return fmt.Errorf("%w: it has format %d, and this release reads format %d", errLaterFormat, stored.Format, format)
	}
	return err
}
