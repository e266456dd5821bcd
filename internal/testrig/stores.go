package testrig

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/blob/s3"
	"tidings/internal/config"
	"tidings/internal/mongodb"
	"tidings/internal/mongodb/mongotest"
	"tidings/internal/stacktest"
	"tidings/subgraphs/search/solr"
	"tidings/subgraphs/social/neo4j"
)

// Stores returns the flags that name empty stores, which go away with the test. They are the
// embedded ones, or under make test-cluster the servers.
func Stores(t testing.TB) []string {
	flags := []string{"--data", t.TempDir(), "--media-ffmpeg", "none"} // A test that wants one says so.
	if !stacktest.Enabled() {
		return flags
	}
	flags = slices.Concat(flags, stacktest.Flags(t), mongotest.ShardFlags(t))
	cfg, err := config.Parse(flags...)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, drop(cfg)) })
	return slices.Clip(flags)
}

// drop removes a site from the servers. What it leaves in Redis expires, and the broker collects idle queues.
func drop(cfg config.Config) error {
	documents, mongoErr := mongodb.Open(cfg.Mongo, cfg.Site, nil)
	graph, neo4jErr := neo4j.Open(cfg.Neo4j, cfg.Site, nil)
	index, solrErr := solr.Open(cfg.Solr, cfg.Site, nil)
	bucket, s3Err := s3.Open(cfg.S3, cfg.Site)
	if err := errors.Join(mongoErr, neo4jErr, solrErr, s3Err); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	if !mongotest.Sharded() { // There the database is only lent.
		mongoErr = documents.Drop(ctx)
	}
	return errors.Join(
		mongoErr, graph.Drop(ctx), index.Drop(ctx), bucket.Drop(ctx),
		documents.Close(), graph.Close(), index.Close())
}
