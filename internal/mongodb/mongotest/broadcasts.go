package mongotest

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"

	"tidings/internal/contract"
)

// Broadcasts returns the queries that went to every shard while act ran, each as its collection and the
// fields that it tests. They are those that each shard's profiler saw, inner pipelines too, other than
// batches that name their shard keys and so only happened to need both shards.
func Broadcasts(t testing.TB, database *mongo.Database, act func()) []string {
	t.Helper()
	ctx, keys := t.Context(), ShardKeys(t, database)
	var hosts []string
	require.NoError(t, database.Client().Database("config").Collection("shards").Distinct(ctx, "host", bson.M{}).Decode(&hosts))
	shards := make([]*mongo.Database, len(hosts))
	for i, host := range hosts {
		_, address, _ := strings.Cut(host, "/")
		client := connect(t, "mongodb://"+address+"/?directConnection=true")
		defer func() { require.NoError(t, client.Disconnect(ctx)) }()
		shards[i] = client.Database(database.Name())
		require.NoError(t, shards[i].RunCommand(ctx, bson.M{"profile": 2}).Err())
		defer func() {
			require.NoError(t, shards[i].RunCommand(ctx, bson.M{"profile": 0}).Err())
			require.NoError(t, shards[i].Collection("system.profile").Drop(ctx)) // Another test will borrow the database.
		}()
	}
	act()
	seen := map[string]int{}
	for _, shard := range shards {
		for query := range unkeyed(ctx, t, shard, keys) {
			seen[query]++
		}
	}
	maps.DeleteFunc(seen, func(_ string, by int) bool { return by < len(shards) })
	return slices.Sorted(maps.Keys(seen))
}

// ShardKeys returns the field by which each sharded collection is sharded.
func ShardKeys(t testing.TB, database *mongo.Database) map[string]string {
	t.Helper()
	var collections []struct {
		Namespace string `bson:"_id"`
		Key       bson.D `bson:"key"`
	}
	ctx, keys := t.Context(), map[string]string{}
	require.NoError(t, contract.Must(database.Client().Database("config").Collection("collections").Find(ctx, bson.M{}))(t).All(ctx, &collections))
	for _, c := range collections {
		if name, ours := strings.CutPrefix(c.Namespace, database.Name()+"."); ours {
			keys[name] = c.Key[0].Key
		}
	}
	return keys
}

func unkeyed(ctx context.Context, t testing.TB, shard *mongo.Database, keys map[string]string) map[string]bool {
	var entries []bson.Raw
	others := bson.M{"ns": bson.M{"$ne": shard.Name() + ".system.profile"}}
	require.NoError(t, contract.Must(shard.Collection("system.profile").Find(ctx, others))(t).All(ctx, &entries))
	queries := map[string]bool{}
	for _, entry := range entries {
		collection := strings.TrimPrefix(entry.Lookup("ns").StringValue(), shard.Name()+".")
		for _, path := range []string{"filter", "query", "q", "pipeline.0.$match"} {
			if filter, ok := entry.Lookup(strings.Split("command."+path, ".")...).DocumentOK(); ok {
				if named := fields(filter); !named[keys[collection]] {
					queries[collection+": "+strings.Join(slices.Sorted(maps.Keys(named)), " ")] = true
				}
			}
		}
	}
	return queries
}

// fields tells of each field that a filter tests whether it names the values, which a hashed key needs.
func fields(filter bson.Raw) map[string]bool {
	named := map[string]bool{}
	elements, _ := filter.Elements()
	for _, e := range elements {
		if e.Key() == "$and" {
			parts, _ := e.Value().Array().Values()
			for _, part := range parts {
				maps.Copy(named, fields(part.Document()))
			}
			continue
		}
		test, nested := e.Value().DocumentOK()
		named[e.Key()] = !nested || !test.Lookup("$in").IsZero() || !test.Lookup("$eq").IsZero()
	}
	return named
}
