// Package redis owns the layer of the cache that a site's processes share.
package redis

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"tidings/internal/cache"
	"tidings/internal/redisdb"
)

const (
	copyLifetime  = 5 * time.Minute
	leaseLifetime = 10 * time.Second
	// removeBatch is how many keys share a round trip, which must end well within its timeout.
	removeBatch = 1000

	purges redisdb.Subject = "purge"
)

// A key holds "STAMP =DATA" or "STAMP ?TOKEN", a lease. Losing the key voids the lease too.
const (
	// ARGV: "STAMP ", a new lease, its lifetime.
	lookupScript = `local held = redis.call('GET', KEYS[1])
if held and held:sub(1, #ARGV[1]) == ARGV[1] then return held end
redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3])
return ARGV[2]`

	// ARGV: the lease, the copy, its lifetime.
	fillScript = `if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3]) end
return 0`
)

// New returns a cache that looks in the process, and then in Redis. Closing it leaves the DB open.
func New(db *redisdb.DB) *cache.Cache { return cache.New(shared{db}) }

// shared implements cache.Shared.
type shared struct {
	db *redisdb.DB
}

func (s shared) key(key cache.Key) string { return s.db.Key("cache:" + key.String()) }

func (s shared) Epoch() string { return s.db.Epoch() }

func (s shared) Lookup(ctx context.Context, stamp string, keys []cache.Key) ([]cache.Entry, error) {
	replies, lease := make([]*redis.Cmd, len(keys)), stamp+" ?"+rand.Text()
	err := s.db.Pipeline(ctx, func(pipe redis.Pipeliner) {
		for i, key := range keys {
			replies[i] = pipe.Eval(ctx, lookupScript, []string{s.key(key)}, stamp+" ", lease, leaseLifetime.Milliseconds())
		}
	})
	if err != nil {
		return nil, err
	}
	entries := make([]cache.Entry, len(keys))
	for i, reply := range replies {
		held, err := reply.Text()
		if err != nil {
			return nil, err
		}
		if data, ok := strings.CutPrefix(held, stamp+" ="); ok {
			entries[i] = cache.Entry{Key: keys[i], Data: []byte(data)}
		} else {
			entries[i] = cache.Entry{Key: keys[i], Lease: held}
		}
	}
	return entries, nil
}

func (s shared) Fill(ctx context.Context, stamp string, entries []cache.Entry) error {
	return s.db.Pipeline(ctx, func(pipe redis.Pipeliner) {
		for _, entry := range entries {
			pipe.Eval(ctx, fillScript, []string{s.key(entry.Key)}, entry.Lease, stamp+" ="+string(entry.Data), copyLifetime.Milliseconds())
		}
	})
}

// Remove and Tell take a round trip each: on a cluster, word sent with the deletions could overtake them.
func (s shared) Remove(ctx context.Context, keys []cache.Key) error {
	for batch := range slices.Chunk(keys, removeBatch) {
		err := s.db.Pipeline(ctx, func(pipe redis.Pipeliner) {
			for _, key := range batch {
				pipe.Del(ctx, s.key(key))
			}
		})
		if err != nil {
			s.db.EndEpoch(err)
			return err
		}
	}
	return nil
}

func (s shared) Tell(ctx context.Context, keys []cache.Key) error {
	items := make([]string, len(keys))
	for i, key := range keys {
		items[i] = key.String()
	}
	return s.db.Publish(ctx, purges, items)
}

func (s shared) Listen(forget func(keys []cache.Key)) (stop func()) {
	return s.db.Listen(purges, func(items []string) {
		keys := make([]cache.Key, len(items))
		for i, item := range items {
			keys[i] = cache.ParseKey(item)
		}
		forget(keys)
	})
}

func (s shared) CatchUp(ctx context.Context) error { return s.db.CatchUp(ctx) }
