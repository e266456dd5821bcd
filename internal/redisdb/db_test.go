package redisdb_test

import (
	"context"
	"log/slog"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/config"
	"tidings/internal/fault"
	"tidings/internal/redisdb"
	"tidings/internal/redisdb/redistest"
	"tidings/internal/stacktest"
)

func TestTLS(t *testing.T) {
	site := redistest.Single(t).Via("127.0.0.1:6480")
	site.Settings.TLS = stacktest.TLS()
	assert.NoError(t, site.Connect(t).Ping(t.Context()))

	site.Settings.TLS = config.TLS{Enabled: true}
	assert.ErrorContains(t, site.Open(t).Ping(t.Context()), "certificate")

	site.Settings.TLS = config.TLS{CAFile: "missing.crt"}
	_, err := redisdb.Open(site.Settings, site.Name, slog.Default(), nil)
	assert.ErrorContains(t, err, "missing.crt")
}

func TestAUserConfinedToTheSiteSignsIn(t *testing.T) {
	redistest.Each(t, func(t *testing.T, newSite func(*testing.T) redistest.Site) {
		admin := newSite(t)
		admin.EachNode(t, func(ctx context.Context, node *redis.Client) error {
			return node.ACLSetUser(ctx, admin.Name, "on", ">secret", "~"+admin.Name+":*", "&"+admin.Name+":*", "+@all", "-@dangerous", "+info").Err()
		})
		t.Cleanup(func() {
			admin.EachNode(t, func(ctx context.Context, node *redis.Client) error { return node.ACLDelUser(ctx, admin.Name).Err() })
		})
		site := admin

		site.Settings.Login = config.Login{Username: site.Name, Password: "secret"}
		assert.NoError(t, site.Connect(t).Ping(t.Context()))

		site.Settings.Password = "wrong"
		assert.ErrorContains(t, site.Open(t).Ping(t.Context()), "WRONGPASS")
	})
}

func TestOneAddressCanLeadToACluster(t *testing.T) {
	site := redistest.Cluster(t).Via("127.0.0.1:6482")
	site.Settings.Cluster = true
	db := site.Connect(t)

	assert.NoError(t, db.Pipeline(t.Context(), func(pipe redis.Pipeliner) {
		for _, letter := range "abcdefghijklmnop" {
			pipe.Exists(t.Context(), db.Key(string(letter)))
		}
	}))
}

func TestAProcessStartsBeforeItsServer(t *testing.T) {
	site, valve := redistest.Single(t).Valved(t)
	valve.Shut()
	db := site.Open(t)

	assert.True(t, fault.Is(db.Ping(t.Context()), fault.Unavailable))
	assert.Empty(t, db.Epoch())

	valve.Open()
	redistest.Agree(t, db)
}

func TestASilentServerIsGivenUpOn(t *testing.T) {
	site, dam := redistest.Single(t).Dammed(t)
	db := site.Connect(t)
	epoch := db.Epoch()
	release := dam.Hold()
	defer release()

	assert.True(t, fault.Is(db.Ping(t.Context()), fault.Unavailable))
	assert.Zero(t, redistest.Trips(t, func(ctx context.Context) { assert.Error(t, db.Ping(ctx)) }))

	release()
	redistest.Agree(t, db)
	assert.NotEqual(t, epoch, db.Epoch())
}

func TestRefusalsAndImpatienceAreNotOutages(t *testing.T) {
	redistest.Each(t, func(t *testing.T, newSite func(*testing.T) redistest.Site) {
		db := newSite(t).Connect(t)
		epoch := db.Epoch()
		ctx, cancel := context.WithCancel(t.Context())

		err := db.Pipeline(ctx, func(pipe redis.Pipeliner) { pipe.Eval(ctx, "not Lua", []string{db.Key("a")}) })
		require.Error(t, err)
		assert.False(t, fault.Is(err, fault.Unavailable))
		cancel()
		assert.ErrorIs(t, db.Ping(ctx), context.Canceled)

		redistest.Agree(t, db)
		assert.Equal(t, epoch, db.Epoch())
	})
}
