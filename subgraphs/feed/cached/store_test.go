package cached_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/cache"
	"tidings/internal/cache/cachetest"
	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/events/eventstest"
	"tidings/internal/id"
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

// stale is a post that is cached, and was then deleted with no word to the cache.
type stale struct {
	inner   *sqlite.Store
	cache   *cache.Cache
	post    id.ID
	deleted func() bool
}

func TestADeleteWhosePurgeHasNotCome(t *testing.T) {
	cachetest.Each(t, func(t *testing.T, open func(*testing.T) *cache.Cache) {
		contract.Run(t, func(t *testing.T) stale {
			inner, c, ids := sqlitetest.Store(t, sqlite.Open), open(t), id.NewSource(time.Now)
			store, post := cached.Store(inner, c), &feed.Post{ID: ids.New(id.Post), AuthorID: "usr_1", Visibility: feed.Public}
			contract.Must(store.CreatePost(t.Context(), post, "", events.New(ids, events.PostChanged{PostID: post.ID})))(t)
			require.NoError(t, inner.DeletePost(t.Context(), post.ID, events.New(ids, events.PostChanged{PostID: post.ID, Deleted: true})))
			deleted := func() bool { return contract.Must(store.Posts(t.Context(), []id.ID{post.ID}))(t)[0].Deleted }
			require.False(t, deleted(), "the post was cached as it was made")
			return stale{inner, c, post.ID, deleted}
		}, contract.Checks[stale]{
			"is purged by its event": func(t *testing.T, s stale) {
				for _, event := range eventstest.Drain(t, s.inner) {
					require.NoError(t, cached.Consumer(s.cache).Handle(t.Context(), event))
				}
				assert.True(t, s.deleted())
			},
			"is seen by a stream that finds it in the log": func(t *testing.T, s stale) {
				log := cached.Log(s.inner, s.cache)
				require.NoError(t, log.Append(t.Context(), time.Now(), []feed.Change{{Key: "key", Kind: feed.Revised, ActorID: "usr_1", PostID: s.post}}))
				contract.Must(log.Read(t.Context(), []id.ID{"usr_1"}, 0, 1, 10))(t)
				assert.True(t, s.deleted())
			},
		})
	})
}
