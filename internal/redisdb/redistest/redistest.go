// Package redistest owns tests' sites on the local stack's Redis servers.
package redistest

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"tidings/internal/backend"
	"tidings/internal/config"
	"tidings/internal/redisdb"
	"tidings/internal/stacktest"
)

// Site is a new, empty site. Other tests share its server, and its keys go with the test.
type Site struct {
	Name     string
	Settings config.Redis
}

// Single returns a site on the single server, or skips the test.
func Single(t *testing.T) Site {
	return newSite(t, stacktest.Config(t).Redis)
}

// Cluster returns a site on the three-node cluster, or skips the test.
func Cluster(t *testing.T) Site {
	return newSite(t, config.Redis{Addresses: []string{"127.0.0.1:6481", "127.0.0.1:6482", "127.0.0.1:6483"}})
}

func newSite(t *testing.T, settings config.Redis) Site {
	site := Site{stacktest.Config(t).Site, settings}
	t.Cleanup(func() { site.Lose(t) })
	return site
}

// Each runs a test on the single server, and on the cluster.
func Each(t *testing.T, test func(t *testing.T, newSite func(*testing.T) Site)) {
	t.Run("single", func(t *testing.T) { test(t, Single) })
	t.Run("cluster", func(t *testing.T) { test(t, Cluster) })
}

// Via returns the site as reached at another address.
func (s Site) Via(address string) Site {
	s.Settings.Addresses = []string{address}
	return s
}

// Valved returns a single server's site as reached through a new valve.
func (s Site) Valved(t *testing.T) (Site, *stacktest.Valve) {
	valve := stacktest.NewValve(t, s.Settings.Addresses[0])
	return s.Via(valve.Address), valve
}

// Open returns one process's connection, which may not be up yet.
func (s Site) Open(t *testing.T) *redisdb.DB {
	db, err := redisdb.Open(s.Settings, s.Name, slog.New(slog.DiscardHandler), backend.OnStart(func(ctx context.Context) {
		if trips, ok := ctx.Value(tripsKey{}).(*atomic.Int64); ok {
			trips.Add(1)
		}
	}))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return db
}

// Connect returns one process's connection, once it is up.
func (s Site) Connect(t *testing.T) *redisdb.DB {
	db := s.Open(t)
	Agree(t, db)
	return db
}

// Agree waits until the processes are up and in one epoch.
func Agree(t *testing.T, dbs ...*redisdb.DB) {
	t.Helper()
	Await(t, func() bool {
		epoch := dbs[0].Epoch()
		for _, db := range dbs {
			if db.Epoch() != epoch || db.Ping(t.Context()) != nil {
				return false
			}
		}
		return epoch != ""
	})
}

// Await waits for a condition.
func Await(t *testing.T, condition func() bool) {
	t.Helper()
	require.Eventually(t, condition, time.Minute, 5*time.Millisecond)
}

type tripsKey struct{}

// Trips returns how many round trips to Redis the function causes.
func Trips(t *testing.T, do func(context.Context)) int {
	var trips atomic.Int64
	do(context.WithValue(t.Context(), tripsKey{}, &trips))
	return int(trips.Load())
}

// EachNode calls visit with each master in turn.
func (s Site) EachNode(t *testing.T, visit func(context.Context, *redis.Client) error) {
	ctx := context.WithoutCancel(t.Context())
	client, err := redisdb.NewClient(s.Settings, "test")
	require.NoError(t, err)
	defer client.Close()
	if cluster, ok := client.(*redis.ClusterClient); ok {
		var turn sync.Mutex
		require.NoError(t, cluster.ForEachMaster(ctx, func(ctx context.Context, node *redis.Client) error {
			turn.Lock()
			defer turn.Unlock()
			return visit(ctx, node)
		}))
	} else {
		require.NoError(t, visit(ctx, client.(*redis.Client)))
	}
}

// EachKey calls visit with each of the site's keys in turn.
func (s Site) EachKey(t *testing.T, visit func(ctx context.Context, node *redis.Client, key string) error) {
	s.EachNode(t, func(ctx context.Context, node *redis.Client) error {
		keys, err := node.Keys(ctx, s.Name+":*").Result()
		for _, key := range keys {
			err = errors.Join(err, visit(ctx, node, key))
		}
		return err
	})
}

// Lose deletes the site's keys, which is all that the site would notice of FLUSHALL.
func (s Site) Lose(t *testing.T) {
	s.EachKey(t, func(ctx context.Context, node *redis.Client, key string) error { return node.Del(ctx, key).Err() })
}
