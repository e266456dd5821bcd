package neo4j

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/config"
	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/stacktest"
	"tidings/subgraphs/social"
	"tidings/subgraphs/social/storetest"
)

// connect returns a store that is closed when the test ends.
func connect(t *testing.T, cfg config.Config) *Store {
	store := contract.Must(Open(cfg.Neo4j, cfg.Site, nil))(t)
	t.Cleanup(func() { assert.NoError(t, store.Close()) })
	return store
}

// open returns a store whose site is also dropped when the test ends.
func open(t *testing.T, cfg config.Config) *Store {
	store := connect(t, cfg)
	t.Cleanup(func() { assert.NoError(t, store.Drop(context.WithoutCancel(t.Context()))) })
	return store
}

func follow(t *testing.T, store *Store, ids *id.Source, from, to id.ID) id.ID {
	event := events.New(ids, events.FollowChanged{})
	require.NoError(t, store.Follow(t.Context(), social.Edge{From: from, To: to, Position: ids.Key()}, event))
	return event.ID
}

func TestStore(t *testing.T) {
	storetest.Run(t, func(t *testing.T) storetest.Store { return open(t, stacktest.Config(t)) })
}

func TestSitesAreKeptApart(t *testing.T) {
	ctx, ids := t.Context(), id.NewSource(time.Now)
	kept, dropped := open(t, stacktest.Config(t)), open(t, stacktest.Config(t))
	follow(t, kept, ids, "a", "b")
	assert.Empty(t, contract.Must(dropped.Relations(ctx, "a", []id.ID{"b"}, time.Now()))(t))
	follow(t, dropped, ids, "a", "b")

	require.NoError(t, dropped.Drop(ctx))

	assert.Empty(t, contract.Must(dropped.Counts(ctx, []id.ID{"a", "b"}))(t))
	assert.Zero(t, contract.Must(dropped.Depth(ctx))(t))
	assert.Equal(t, social.Counts{Followers: 1}, contract.Must(kept.Counts(ctx, []id.ID{"b"}))(t)["b"])
	assert.Equal(t, 1, contract.Must(kept.Depth(ctx))(t))
}

func TestAnImportAddsARepeatedEdgeOnce(t *testing.T) {
	store := open(t, stacktest.Config(t))
	edges := []social.Edge{{From: "a", To: "b", Position: "1"}, {From: "a", To: "b", Position: "2"}}
	assert.Equal(t, 1, contract.Must(store.Import(t.Context(), edges))(t))
}

func TestRecount(t *testing.T) {
	store := open(t, stacktest.Config(t))
	storetest.RunRecount(t, store, func() {
		contract.Must(store.query(t.Context(), theAccount+"SET a.followers = 7", params{"account": "b"}))(t)
		contract.Must(store.query(t.Context(), theAccount+"SET a.following = -1", params{"account": "d"}))(t)
	})
}
