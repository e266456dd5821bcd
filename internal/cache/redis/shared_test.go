package redis_test

import (
	"context"
	"strconv"
	"testing"

	goredis "github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/bus"
	redisbus "tidings/internal/bus/redis"
	"tidings/internal/cache"
	"tidings/internal/cache/cachetest"
	"tidings/internal/cache/redis"
	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/internal/redisdb"
	"tidings/internal/redisdb/redistest"
)

// process is one process's view of some notes.
type process struct {
	db    *redisdb.DB
	notes *cachetest.Notes
	table cache.Table[string]
}

func start(t *testing.T, site redistest.Site, notes *cachetest.Notes) process {
	db := site.Connect(t)
	c := redis.New(db)
	t.Cleanup(func() { require.NoError(t, c.Close()) })
	return process{db, notes, notes.Table(c)}
}

func (p process) read(t *testing.T) string { return cachetest.Text(t, p.table, "a") }

func (p process) write(t *testing.T, text string) {
	p.notes.Set("a", text)
	p.table.Changed(t.Context(), "a")
}

// pair is two processes with empty caches, over a store whose note "a" is "old".
type pair struct {
	site           redistest.Site
	notes          *cachetest.Notes
	writer, reader process
}

func startPair(t *testing.T, writers, readers redistest.Site) pair {
	notes := new(cachetest.Notes)
	notes.Set("a", "old")
	p := pair{writers, notes, start(t, writers, notes), start(t, readers, notes)}
	p.agree(t)
	return p
}

func (p pair) agree(t *testing.T) { redistest.Agree(t, p.writer.db, p.reader.db) }

// wake has the writer signal the reader, and waits for that.
func (p pair) wake(t *testing.T) {
	sender, receiver, bell := redisbus.New(p.writer.db), redisbus.New(p.reader.db), bus.NewBell()
	defer sender.Close()
	defer receiver.Close()
	defer receiver.Watch(bell, "topic")()
	require.NoError(t, sender.Signal(t.Context(), "topic"))
	<-bell
}

func TestTwoProcesses(t *testing.T) {
	redistest.Each(t, func(t *testing.T, newSite func(*testing.T) redistest.Site) {
		contract.Run(t, func(t *testing.T) pair {
			site := newSite(t)
			return startPair(t, site, site)
		}, contract.Checks[pair]{
			"a write is read from Redis by a woken reader":   wokenReader,
			"a batch takes two round trips, and expires":     batches,
			"a fill that races another's write is dropped":   racingFill,
			"losing the keys mid-fill brings nothing back":   lossMidFill,
			"losing the keys leaves local copies purgeable":  lossThenWrite,
			"a process that starts voids the earlier copies": restart,
		})
	})
}

func wokenReader(t *testing.T, p pair) {
	for round := range 50 {
		p.writer.write(t, strconv.Itoa(round))
		p.wake(t)
		p.notes.Loads()

		assert.Equal(t, strconv.Itoa(round), p.reader.read(t))
		assert.Zero(t, p.notes.Loads())
	}
}

func batches(t *testing.T, p pair) {
	ids := make([]id.ID, 300)
	for i := range ids {
		ids[i] = id.ID(strconv.Itoa(i))
		p.notes.Set(ids[i], "text")
	}
	trips := func(by process) int {
		return redistest.Trips(t, func(ctx context.Context) { assert.Len(t, contract.Must(by.table.Get(ctx, ids))(t), len(ids)) })
	}

	assert.Equal(t, []int{2, 1, 0}, []int{trips(p.writer), trips(p.reader), trips(p.reader)})
	assert.Equal(t, 1, p.notes.Loads())

	assert.Empty(t, cachetest.Text(t, p.reader.table, "absent")) // Leaves a lease.
	expiring := map[string]bool{}
	p.site.EachKey(t, func(ctx context.Context, node *goredis.Client, key string) error {
		expiring[key] = assert.Positive(t, node.PTTL(ctx, key).Val(), key)
		return nil
	})
	assert.Len(t, expiring, len(ids)+1)
}

// race has the reader's fill arrive after a change, and checks both layers for the old value.
func (p pair) race(t *testing.T, change func()) {
	p.notes.MidRead(func() {
		change()
		p.wake(t)
	})
	assert.Equal(t, "old", p.reader.read(t))

	assert.Empty(t, p.writer.read(t))
	assert.Empty(t, p.reader.read(t))
}

func racingFill(t *testing.T, p pair) {
	p.race(t, func() { p.writer.write(t, "") })
}

func lossMidFill(t *testing.T, p pair) {
	p.race(t, func() {
		p.writer.write(t, "")
		p.site.Lose(t)
	})
}

func lossThenWrite(t *testing.T, p pair) {
	p.reader.read(t)
	p.site.Lose(t)
	assert.Equal(t, "old", p.writer.read(t))

	p.writer.write(t, "new")
	p.wake(t)

	assert.Equal(t, "new", p.reader.read(t))
}

func restart(t *testing.T, p pair) {
	p.reader.read(t)
	p.notes.Set("a", "") // Its writer dies before the purge.

	redistest.Agree(t, p.site.Connect(t), p.reader.db)

	assert.Empty(t, p.reader.read(t))
}
