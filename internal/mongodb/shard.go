package mongodb

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
)

const (
	unauthorized = 13
	// shardingTimeout lets the server build the index of a large collection.
	shardingTimeout = 7 * 24 * time.Hour
)

var errNoRouter = errors.New("this MongoDB has no shards: list the routers (mongos) of a sharded cluster in --mongo-uri")

// ShardedBy has the collection sharded by the hash of a field, instead of that of its _id. An _id is
// unique only within a shard, so it must then start with the field's value.
func (c Collection[D]) ShardedBy(field string) Collection[D] {
	c.db.mu.Lock()
	defer c.db.mu.Unlock()
	c.db.shardKeys[c.collection.Name()] = field
	return c
}

// Unsharded keeps the collection on one shard.
func (c Collection[D]) Unsharded() Collection[D] { return c.ShardedBy("") }

// Shard shards the declared collections that are not sharded yet, whatever they hold, and returns their
// names. The site can serve meanwhile, and the server's balancer spreads the documents afterwards.
func (db *DB) Shard(ctx context.Context, advance func(int)) ([]string, error) {
	if err := db.Ping(ctx); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, shardingTimeout)
	defer cancel()
	keys, err := db.unsharded(ctx)
	if err != nil {
		return nil, err
	}
	names := slices.Sorted(maps.Keys(keys))
	for _, name := range names {
		if err := build(ctx, db.database.Collection(name), mongo.IndexModel{Keys: hashed(keys[name])}); err != nil {
			return nil, fmt.Errorf("index the shard key of %s: %w", name, err)
		}
		if err := db.shard(ctx, name, keys[name]); err != nil {
			return nil, err
		}
		advance(1)
	}
	return names, nil
}

// shardEmpty is part of set-up. An empty collection is spread evenly at once, where one with documents
// needs an index built and its data moved, which is left for the operator to start. So is everything, if
// the login may not shard.
func (db *DB) shardEmpty(ctx context.Context) error {
	keys, err := db.unsharded(ctx)
	for name, key := range keys {
		var held int64
		if held, err = db.database.Collection(name).EstimatedDocumentCount(ctx); held == 0 && err == nil {
			err = db.shard(ctx, name, key)
		}
		if err != nil {
			break
		}
	}
	if errors.Is(err, errNoRouter) || slices.Contains(mongo.ErrorCodes(err), unauthorized) {
		return nil
	}
	return err
}

// unsharded returns the shard keys of the collections that should be sharded and are not.
func (db *DB) unsharded(ctx context.Context) (map[string]string, error) {
	server, err := db.hello(ctx)
	if err != nil {
		return nil, err
	}
	if !server.routes() {
		return nil, errNoRouter
	}
	db.mu.Lock()
	keys := maps.Clone(db.shardKeys)
	db.mu.Unlock()
	// A collection that has only been moved to another shard is listed too, as unsplittable.
	var sharded []string
	err = db.database.Client().Database("config").Collection("collections").Distinct(ctx, "_id", bson.M{
		"_id": bson.M{"$gt": db.namespace(""), "$lt": db.namespace(Top)}, "unsplittable": bson.M{"$ne": true},
	}).Decode(&sharded)
	if err != nil {
		return nil, fmt.Errorf("list the sharded collections: %w", err)
	}
	maps.DeleteFunc(keys, func(name, key string) bool { return key == "" || slices.Contains(sharded, db.namespace(name)) })
	return keys, nil
}

func (db *DB) shard(ctx context.Context, name, key string) error {
	command := bson.D{{Key: "shardCollection", Value: db.namespace(name)}, {Key: "key", Value: hashed(key)}}
	if err := db.database.Client().Database("admin").RunCommand(ctx, command).Err(); err != nil {
		return fmt.Errorf("shard %s: %w", name, err)
	}
	return nil
}

func (db *DB) namespace(collection string) string { return db.database.Name() + "." + collection }

func hashed(field string) bson.M { return bson.M{field: "hashed"} }
