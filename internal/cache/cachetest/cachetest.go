// Package cachetest owns the caches that tests run on.
package cachetest

import (
	"testing"

	"github.com/stretchr/testify/require"

	"tidings/internal/cache"
	"tidings/internal/cache/redis"
	"tidings/internal/redisdb/redistest"
)

// Each runs a test on the local cache, on one Redis server and on a Redis Cluster. open returns an
// empty cache.
func Each(t *testing.T, test func(t *testing.T, open func(*testing.T) *cache.Cache)) {
	t.Run("local", func(t *testing.T) { test(t, Local) })
	redistest.Each(t, func(t *testing.T, newSite func(*testing.T) redistest.Site) {
		test(t, func(t *testing.T) *cache.Cache { return closing(t, redis.New(newSite(t).Connect(t))) })
	})
}

// Local returns an empty cache that hears of no other's writes.
func Local(t *testing.T) *cache.Cache { return closing(t, cache.NewLocal()) }

func closing(t *testing.T, c *cache.Cache) *cache.Cache {
	t.Cleanup(func() { require.NoError(t, c.Close()) })
	return c
}
