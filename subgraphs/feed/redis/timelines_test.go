package redis_test

import (
	"context"
	"strconv"
	"strings"
	"testing"
	"time"

	goredis "github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/redisdb/redistest"
	"tidings/subgraphs/feed"
	"tidings/subgraphs/feed/redis"
	"tidings/subgraphs/feed/storetest"
)

type rig struct {
	*redis.Timelines
	site redistest.Site
}

func newRig(t *testing.T, site redistest.Site) rig {
	return rig{redis.NewTimelines(site.Connect(t), 3, time.Hour), site}
}

func entry(position string) page.Entry { return page.Entry{Position: position, ID: "pst_1"} }

func (r rig) build(t *testing.T, reader id.ID) {
	require.NoError(t, r.Begin(t.Context(), reader, "build"))
	require.NoError(t, r.Finish(t.Context(), reader, "build", feed.Window{}))
}

func (r rig) top(t *testing.T, reader id.ID) *feed.Window {
	return contract.Must(r.Read(t.Context(), reader, "", 10))(t)
}

func TestTimelines(t *testing.T) {
	redistest.Each(t, func(t *testing.T, newSite func(*testing.T) redistest.Site) {
		storetest.RunTimelines(t, func(t *testing.T, length int, idle time.Duration) feed.Timelines {
			return redis.NewTimelines(newSite(t).Connect(t), length, idle)
		})
		contract.Run(t, func(t *testing.T) rig { return newRig(t, newSite(t)) }, contract.Checks[rig]{
			"a timeline lost at any step is absent":      lost,
			"a timeline from an earlier run is absent":   restored,
			"a timeline of another length is absent":     resized,
			"a push to 10,000 readers takes a few trips": widePush,
			"a timeline always expires":                  expiring,
		})
	})
}

func lost(t *testing.T, r rig) {
	push := func() error { return r.Push(t.Context(), []id.ID{"reader"}, entry("2")) }
	steps := []func() error{
		func() error { return r.Begin(t.Context(), "reader", "build") },
		push,
		func() error {
			return r.Finish(t.Context(), "reader", "build", feed.Window{Entries: []page.Entry{entry("1")}})
		},
		push,
	}
	for lossAfter := range steps {
		for i, step := range steps {
			if require.NoError(t, step()); i == lossAfter {
				r.site.Lose(t)
			}
		}
		assert.Nil(t, r.top(t, "reader"), "lost after step %d", lossAfter)
	}
}

// restored gives a timeline the header that it would have in a snapshot from before a restart.
func restored(t *testing.T, r rig) {
	r.build(t, "reader")
	r.site.EachKey(t, func(ctx context.Context, node *goredis.Client, key string) error {
		header, run := node.ZPopMax(ctx, key).Val()[0], node.InfoMap(ctx, "server").Item("Server", "run_id")
		header.Member = strings.Replace(header.Member.(string), run, "0123abc", 1)
		return node.ZAdd(ctx, key, header).Err()
	})
	assert.Nil(t, r.top(t, "reader"))
}

func resized(t *testing.T, r rig) {
	r.build(t, "reader")
	r.Timelines = redis.NewTimelines(r.site.Connect(t), 30, time.Hour)
	assert.Nil(t, r.top(t, "reader"))
}

func widePush(t *testing.T, r rig) {
	readers := make([]id.ID, 10_000)
	for i := range readers {
		readers[i] = id.Of(id.User, strconv.Itoa(i))
	}
	active := []id.ID{readers[0], readers[4321], readers[9999]}
	for _, reader := range active {
		r.build(t, reader)
	}

	trips := redistest.Trips(t, func(ctx context.Context) { require.NoError(t, r.Push(ctx, readers, entry("1"))) })

	assert.LessOrEqual(t, trips, 10)
	for _, reader := range active {
		assert.Equal(t, &feed.Window{Entries: []page.Entry{entry("1")}}, r.top(t, reader))
	}
}

func expiring(t *testing.T, r rig) {
	for _, reader := range []id.ID{"unfinished", "finished"} {
		require.NoError(t, r.Begin(t.Context(), reader, "build"))
	}
	for _, position := range "12345" {
		require.NoError(t, r.Push(t.Context(), []id.ID{"absent", "unfinished", "finished"}, entry(string(position))))
	}
	require.NoError(t, r.Finish(t.Context(), "finished", "build", feed.Window{}))

	expires := map[string]bool{}
	r.site.EachKey(t, func(ctx context.Context, node *goredis.Client, key string) error {
		expires[strings.TrimPrefix(key, r.site.Name+":timeline:")] = node.PTTL(ctx, key).Val() > 0
		return nil
	})
	assert.Equal(t, map[string]bool{"unfinished": true, "finished": true}, expires)
	assert.True(t, r.top(t, "finished").Truncated)
}

func TestAPushInAnOutageFailsSoThatItIsRetried(t *testing.T) {
	site, valve := redistest.Single(t).Valved(t)
	r := newRig(t, site)
	r.build(t, "reader")
	push := func() error { return r.Push(t.Context(), []id.ID{"reader"}, entry("1")) }

	valve.Shut()
	assert.True(t, fault.Is(push(), fault.Unavailable))

	valve.Open()
	redistest.Await(t, func() bool { return push() == nil })
	assert.Len(t, r.top(t, "reader").Entries, 1)
}

func TestDropping(t *testing.T) {
	redistest.Each(t, func(t *testing.T, newSite func(*testing.T) redistest.Site) {
		storetest.RunDropper(t, redis.NewTimelines(newSite(t).Connect(t), 3, time.Hour))
	})
}
