// Package mongotest owns tests' databases on the local stack's MongoDB.
package mongotest

import (
	"cmp"
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"tidings/internal/config"
	"tidings/internal/contract"
	"tidings/internal/mongodb"
	"tidings/internal/stacktest"
)

// Site is a new, empty database.
type Site struct {
	Settings config.Mongo
	Raw      *mongo.Database // For looking behind the stores.
}

// New returns a Site for one test. On the replica set, the test fails if any query has scanned one of
// its collections. On the shards, the Site may already have collections, which are empty.
func New(t testing.TB) *Site {
	t.Helper()
	if Sharded() {
		return at(t, borrow(t, "store")...)
	}
	site := Unmade(t)
	t.Cleanup(func() {
		assert.Empty(t, site.Scanned(context.WithoutCancel(t.Context()), t), "queries of these collections used no index")
	})
	return site
}

// Unmade returns a Site that has no collections even on the shards, and is dropped when the test ends.
func Unmade(t testing.TB) *Site {
	t.Helper()
	var flags []string
	if Sharded() {
		flags = []string{"--mongo-uri", router}
	}
	site := at(t, flags...)
	t.Cleanup(func() { assert.NoError(t, site.Raw.Drop(context.WithoutCancel(t.Context()))) })
	return site
}

func at(t testing.TB, flags ...string) *Site {
	t.Helper()
	cfg := contract.Must(config.Parse(append(stacktest.Flags(t), flags...)...))(t)
	return &Site{Settings: cfg.Mongo, Raw: Database(t, cfg)}
}

// Database connects to a site's database until the test ends, for looking behind its stores.
func Database(t testing.TB, cfg config.Config) *mongo.Database {
	t.Helper()
	client := connect(t, cfg.Mongo.URI)
	t.Cleanup(func() { assert.NoError(t, client.Disconnect(context.WithoutCancel(t.Context()))) })
	return client.Database(cmp.Or(cfg.Mongo.Database, cfg.Site))
}

func connect(t testing.TB, uri string) *mongo.Client {
	t.Helper()
	return contract.Must(mongo.Connect(options.Client().ApplyURI(uri)))(t)
}

func ownCollections() bson.M { return bson.M{"name": bson.M{"$ne": "system.profile"}} }

// RequireReplicaSet skips a test of what only the stack's replica set has.
func RequireReplicaSet(t testing.TB, what string) {
	t.Helper()
	if Sharded() {
		t.Skip("the shards have no " + what)
	}
}

// Open connects to the site, as one more process would.
func (s *Site) Open(t testing.TB) *mongodb.DB {
	t.Helper()
	db := contract.Must(mongodb.Open(s.Settings, s.Raw.Name(), nil))(t)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	return db
}

// Scanned returns the collections that a query has scanned. The server's own count is used because,
// unlike the profiler's plan summary, it takes in the inner pipelines of $lookup and $unionWith.
func (s *Site) Scanned(ctx context.Context, t testing.TB) (scanned []string) {
	t.Helper()
	for _, name := range contract.Must(s.Raw.ListCollectionNames(ctx, ownCollections()))(t) {
		stats := contract.Must(s.Raw.Collection(name).Aggregate(ctx, []bson.M{{"$collStats": bson.M{"queryExecStats": bson.M{}}}}))(t)
		require.True(t, stats.Next(ctx))
		if stats.Current.Lookup("queryExecStats", "collectionScans", "total").AsInt64() > 0 {
			scanned = append(scanned, name)
		}
	}
	return scanned
}

// Cost is the work that the server did.
type Cost struct {
	Commands, Keys, Documents int
}

// Profile returns the cost of some reads. On the shards it runs them, and skips the rest of the test.
func (s *Site) Profile(t testing.TB, reads func()) (cost Cost) {
	t.Helper()
	if Sharded() {
		reads()
		t.Skip("costs are those of one server")
	}
	ctx, profile := t.Context(), s.Raw.Collection("system.profile")
	require.NoError(t, s.Raw.RunCommand(ctx, bson.M{"profile": 2}).Err())
	reads()
	require.NoError(t, s.Raw.RunCommand(ctx, bson.M{"profile": 0}).Err())
	var commands []struct {
		Keys      int `bson:"keysExamined"`
		Documents int `bson:"docsExamined"`
	}
	require.NoError(t, contract.Must(profile.Find(ctx, bson.M{"appName": "tidings"}))(t).All(ctx, &commands))
	require.NoError(t, profile.Drop(ctx))
	for _, command := range commands {
		cost = Cost{Commands: cost.Commands + 1, Keys: cost.Keys + command.Keys, Documents: cost.Documents + command.Documents}
	}
	return cost
}
