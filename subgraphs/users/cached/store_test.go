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
	"tidings/subgraphs/users"
	"tidings/subgraphs/users/cached"
	"tidings/subgraphs/users/partners"
	"tidings/subgraphs/users/sqlite"
	"tidings/subgraphs/users/storetest"
)

func TestContracts(t *testing.T) {
	cachetest.Each(t, func(t *testing.T, open func(*testing.T) *cache.Cache) {
		storetest.RunPartners(t, func(t *testing.T) partners.Store { return cached.Partners(sqlitetest.Store(t, sqlite.Open), open(t)) })
		storetest.RunStore(t, func(t *testing.T) storetest.Store {
			inner := sqlitetest.Store(t, sqlite.Open)
			return struct {
				users.Store
				events.Outbox
			}{cached.Store(inner, open(t)), inner}
		})
		storetest.RunSessions(t, func(t *testing.T) users.SessionStore {
			return cached.Sessions(sqlitetest.Store(t, sqlite.Open), open(t))
		})
	})
}

func TestAnEditWhoseWriterDiedIsPurgedByItsEvent(t *testing.T) {
	cachetest.Each(t, func(t *testing.T, open func(*testing.T) *cache.Cache) {
		ctx, c, inner := t.Context(), open(t), sqlitetest.Store(t, sqlite.Open)
		store, ids := cached.Store(inner, c), id.NewSource(time.Now)
		changed := func() events.Event { return events.New(ids, events.UserChanged{UserID: "usr_1"}) }
		bio := func() string { return contract.Must(store.Users(ctx, []id.ID{"usr_1"}))(t)["usr_1"].Bio }
		require.NoError(t, store.Create(ctx, users.Registration{
			Account: users.Account{User: users.User{ID: "usr_1", Handle: "sam"}}, HandleKey: "sam", Events: []events.Event{changed()},
		}))
		require.NoError(t, inner.UpdateProfile(ctx, "usr_1", users.ProfileChange{Bio: new("Birder")}, changed()))
		require.Empty(t, bio(), "the profile was cached as it was made")

		for _, event := range eventstest.Drain(t, inner) {
			require.NoError(t, events.Consumer{Handlers: cached.Purges(c)}.Handle(ctx, event))
		}

		assert.Equal(t, "Birder", bio())
	})
}
