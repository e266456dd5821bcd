package cached_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/auth"
	redisbus "tidings/internal/bus/redis"
	"tidings/internal/cache"
	"tidings/internal/cache/cachetest"
	rediscache "tidings/internal/cache/redis"
	"tidings/internal/contract"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/redisdb"
	"tidings/internal/redisdb/redistest"
	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/users"
	"tidings/subgraphs/users/cached"
	"tidings/subgraphs/users/sqlite"
)

// signedIn returns a store that holds the viewer's session, whose refresh hash is "first".
func signedIn(t *testing.T) (*sqlite.Store, auth.Viewer) {
	store, refresh := sqlitetest.Store(t, sqlite.Open), users.Refresh{Hash: "first", ExpiresAt: time.Now().Add(time.Hour)}
	require.NoError(t, store.Create(t.Context(), users.Registration{Account: users.Account{User: users.User{ID: "usr_1"}}}))
	require.NoError(t, store.CreateSession(t.Context(), users.Session{ID: "ses_1", UserID: "usr_1", Refresh: refresh}))
	return store, auth.Viewer{UserID: "usr_1", SessionID: "ses_1"}
}

func TestARotationThatTheCacheHasNotHeardOf(t *testing.T) {
	cachetest.Each(t, func(t *testing.T, open func(*testing.T) *cache.Cache) {
		inner, viewer := signedIn(t)
		ctx, store := t.Context(), cached.Sessions(inner, open(t))
		hash := func(ctx context.Context) string {
			return contract.Must(store.Session(ctx, viewer.SessionID))(t).Refresh.Hash
		}
		hash(ctx)
		require.True(t, contract.Must(inner.Rotate(ctx, viewer.SessionID, "first", users.Refresh{Hash: "second"}))(t))
		require.Equal(t, "first", hash(ctx))

		assert.Equal(t, "second", hash(cache.Bypass(ctx)))
		assert.False(t, contract.Must(store.Rotate(ctx, viewer.SessionID, "first", users.Refresh{Hash: "third"}))(t))
		assert.Equal(t, "second", hash(ctx), "a caller that tries again does not spin")
	})
}

// connect returns one process's service, and the context of a socket that the viewer holds to it.
func connect(t *testing.T, db *redisdb.DB, inner *sqlite.Store, viewer auth.Viewer) (*users.Service, context.Context) {
	c := rediscache.New(db)
	t.Cleanup(func() { require.NoError(t, c.Close()) })
	service := users.New(users.Deps{
		Store: cached.Store(inner, c), Sessions: cached.Sessions(inner, c), Bus: redisbus.New(db), IDs: id.NewSource(time.Now), Now: time.Now,
	})
	contract.Must(service.Admit(t.Context(), viewer))(t) // Caches the account and the session.
	return service, service.WhileSignedIn(t.Context(), viewer, time.Now().Add(time.Hour))
}

func awaitSignOut(socket context.Context, t *testing.T) {
	t.Helper()
	redistest.Await(t, func() bool { return fault.Is(context.Cause(socket), fault.Unauthenticated) })
}

func TestASignOutClosesSocketsInOtherProcesses(t *testing.T) {
	redistest.Each(t, func(t *testing.T, newSite func(*testing.T) redistest.Site) {
		site := newSite(t)
		inner, viewer := signedIn(t)
		service, _ := connect(t, site.Connect(t), inner, viewer)
		_, far := connect(t, site.Connect(t), inner, viewer)

		require.NoError(t, service.SignOut(t.Context(), viewer))

		awaitSignOut(far, t)
	})
}

func TestASuspensionClosesSocketsInOtherProcesses(t *testing.T) {
	redistest.Each(t, func(t *testing.T, newSite func(*testing.T) redistest.Site) {
		site := newSite(t)
		inner, viewer := signedIn(t)
		service, _ := connect(t, site.Connect(t), inner, viewer)
		_, far := connect(t, site.Connect(t), inner, viewer)

		require.NoError(t, service.SetSuspended(t.Context(), viewer.UserID, true))

		awaitSignOut(far, t)
	})
}

func TestASignOutWithoutRedis(t *testing.T) {
	site := redistest.Single(t)
	valved, valve := site.Valved(t)
	inner, viewer := signedIn(t)
	service, near := connect(t, valved.Connect(t), inner, viewer)
	_, far := connect(t, site.Connect(t), inner, viewer)

	valve.Shut()
	require.NoError(t, service.SignOut(t.Context(), viewer))
	awaitSignOut(near, t)

	valve.Open()
	awaitSignOut(far, t)
}
