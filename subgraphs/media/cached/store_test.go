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
	"tidings/internal/id"
	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/media"
	"tidings/subgraphs/media/cached"
	"tidings/subgraphs/media/sqlite"
	"tidings/subgraphs/media/storetest"
)

func TestContract(t *testing.T) {
	cachetest.Each(t, func(t *testing.T, open func(*testing.T) *cache.Cache) {
		storetest.Run(t, func(t *testing.T) storetest.Store {
			inner := sqlitetest.Store(t, sqlite.Open)
			return struct {
				media.Store
				events.Outbox
			}{cached.Store(inner, open(t)), inner}
		})
	})
}

func TestWritesThatTheCacheIsNotToldOf(t *testing.T) {
	cachetest.Each(t, func(t *testing.T, open func(*testing.T) *cache.Cache) {
		ctx, c, inner := t.Context(), open(t), sqlitetest.Store(t, sqlite.Open)
		store, ids := cached.Store(inner, c), id.NewSource(time.Now)
		m := media.Media{ID: ids.New(id.Media), OwnerID: "usr_1", Content: media.Content{Status: media.Processing}}
		changed := func() events.Event { return events.New(ids, events.MediaChanged{MediaID: m.ID}) }
		read := func() *media.Media { return contract.Must(store.Media(ctx, []id.ID{m.ID}))(t)[m.ID] }
		require.NoError(t, store.Create(ctx, m, "", changed()))
		require.Equal(t, media.Processing, read().Status)

		contract.Must(inner.Finish(ctx, m.ID, media.Content{Status: media.Ready}, changed()))(t)
		assert.Equal(t, media.Ready, read().Status, "the end of processing needs no purge")

		require.NoError(t, inner.SetAltText(ctx, m.ID, new("A heron"), changed()))
		require.Nil(t, read().AltText, "ready media is cached")
		require.NoError(t, events.Consumer{Handlers: cached.Purges(c)}.Handle(ctx, changed()))
		assert.Equal(t, new("A heron"), read().AltText)
	})
}
