package cached_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/cache"
	"tidings/internal/cache/cachetest"
	cacheredis "tidings/internal/cache/redis"
	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/events/eventstest"
	"tidings/internal/id"
	"tidings/internal/redisdb/redistest"
	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/feed"
	"tidings/subgraphs/feed/cached"
	"tidings/subgraphs/feed/sqlite"
	"tidings/subgraphs/feed/storetest"
)

func TestContracts(t *testing.T) {
	cachetest.Each(t, func(t *testing.T, open func(*testing.T) *cache.Cache) {
		storetest.RunStore(t, func(t *testing.T) storetest.Store {
			inner := sqlitetest.Store(t, sqlite.Open)
			return struct {
				feed.Store
				feed.Log
				events.Outbox
			}{cached.Store(inner, open(t)), inner, inner}
		})
	})
	storetest.RunLog(t, func(t *testing.T) feed.Log { return cached.Log(sqlitetest.Store(t, sqlite.Open), cachetest.Local(t)) })
}

func TestADeleteWhoseWriterDiedIsPurgedByItsEvent(t *testing.T) {
	cachetest.Each(t, func(t *testing.T, open func(*testing.T) *cache.Cache) {
		inner, c, ids := sqlitetest.Store(t, sqlite.Open), open(t), id.NewSource(time.Now)
		store, post := cached.Store(inner, c), &feed.Post{ID: ids.New(id.Post), AuthorID: "usr_1", Visibility: feed.Public}
		contract.Must(store.CreatePost(t.Context(), post, "", events.New(ids, events.PostChanged{PostID: post.ID})))(t)
		require.NoError(t, inner.DeletePost(t.Context(), post.ID, events.New(ids, events.PostChanged{PostID: post.ID, Deleted: true})))
		deleted := func() bool { return contract.Must(store.Posts(t.Context(), []id.ID{post.ID}))(t)[0].Deleted }
		require.False(t, deleted(), "the post was cached as it was made")

		appender := events.Consumer{Handlers: []events.Handler{events.On(func(_ context.Context, _ events.Event, changed events.PostChanged) error {
			assert.Equal(t, changed.Deleted, deleted(), "the purge comes before the change is logged")
			return nil
		})}}.After(cached.Purges(c)...)
		caused := eventstest.Drain(t, inner)
		require.Len(t, caused, 2)
		for _, event := range caused {
			require.NoError(t, appender.Handle(t.Context(), event))
		}
	})
}

func TestANewHeadWaitsForThePurgesBeforeIt(t *testing.T) {
	c := cacheredis.New(redistest.Single(t).Connect(t))
	defer c.Close()
	log := cached.Log(sqlitetest.Store(t, sqlite.Open), c)

	assert.Equal(t, 1, redistest.Trips(t, func(ctx context.Context) { contract.Must(log.Head(ctx))(t) }))
}
