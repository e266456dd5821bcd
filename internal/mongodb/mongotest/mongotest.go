// Package mongotest owns tests' databases on the local stack's MongoDB.
package mongotest

import (
	"context"
	"errors"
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

// New returns a Site that is dropped when the test ends. The test fails if any query has scanned
// one of its collections.
func New(t testing.TB) *Site {
	t.Helper()
	cfg := stacktest.Config(t)
	client := contract.Must(mongo.Connect(options.Client().ApplyURI(cfg.Mongo.URI)))(t)
	site := &Site{Settings: cfg.Mongo, Raw: client.Database(cfg.Site)}
	t.Cleanup(func() {
		ctx := context.WithoutCancel(t.Context())
		defer func() { assert.NoError(t, errors.Join(site.Raw.Drop(ctx), client.Disconnect(ctx))) }()
		assert.Empty(t, site.Scanned(ctx, t), "queries of these collections used no index")
	})
	return site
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
	for _, name := range contract.Must(s.Raw.ListCollectionNames(ctx, bson.M{"name": bson.M{"$ne": "system.profile"}}))(t) {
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

// Profile returns the cost of some reads.
func (s *Site) Profile(t testing.TB, reads func()) (cost Cost) {
	t.Helper()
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
