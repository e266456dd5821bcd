package cache_test

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"tidings/internal/cache"
	"tidings/internal/cache/cachetest"
	"tidings/internal/contract"
	"tidings/internal/id"
)

// process is a store whose note "a" is "old", and an empty cache of it.
type process struct {
	*cachetest.Notes
	table cache.Table[string]
}

func (p process) read(t *testing.T) string { return cachetest.Text(t, p.table, "a") }

func (p process) write(ctx context.Context, text string) {
	p.Set("a", text)
	p.table.Changed(ctx, "a")
}

func TestCache(t *testing.T) {
	cachetest.Each(t, func(t *testing.T, open func(*testing.T) *cache.Cache) {
		contract.Run(t, func(t *testing.T) process {
			notes := new(cachetest.Notes)
			notes.Set("a", "old")
			return process{notes, notes.Table(open(t))}
		}, contract.Checks[process]{
			"each reader gets its own value from one load":     ownValues,
			"a write leaves its value in the cache":            writeThrough,
			"absence and failure are not cached":               absence,
			"a fill that races a write or a delete is dropped": racingFill,
			"a writer that has hung up still purges":           hungUp,
			"a bypass reaches the store":                       pastTheCache,
			"other kinds and formats miss":                     strangers,
			"a writer reads its write among busy readers":      busyReaders,
		})
	})
}

func ownValues(t *testing.T, p process) {
	for range 3 {
		found := contract.Must(p.table.Get(t.Context(), []id.ID{"a", "", "a"}))(t)
		assert.Equal(t, map[id.ID]*string{"a": new("old")}, found)
		*found["a"] = "scribble"
	}
	assert.Equal(t, 1, p.Loads())
}

func writeThrough(t *testing.T, p process) {
	p.read(t)
	p.write(cache.Bypass(t.Context()), "new")
	p.Loads()

	assert.Equal(t, "new", p.read(t))
	assert.Zero(t, p.Loads())
}

func absence(t *testing.T, p process) {
	for _, note := range []id.ID{"b", id.ID(strings.Repeat("long", 100))} {
		assert.Empty(t, cachetest.Text(t, p.table, note))
		p.Set(note, "made")
		assert.Equal(t, "made", cachetest.Text(t, p.table, note))
	}

	broken, failure := p.table, errors.New("the store is down")
	broken.Load = func(context.Context, []id.ID) (map[id.ID]*string, error) { return nil, failure }
	_, err := broken.Get(t.Context(), []id.ID{"a"})
	assert.ErrorIs(t, err, failure)
	assert.Equal(t, "old", p.read(t))
}

func racingFill(t *testing.T, p process) {
	for _, text := range []string{"new", ""} {
		p.Set("a", "old")
		assert.NoError(t, p.table.Cache.Purge(t.Context(), p.table.Kind, "a"))
		p.MidRead(func() { p.write(t.Context(), text) })

		assert.Equal(t, "old", p.read(t))
		assert.Equal(t, text, p.read(t))
	}
}

func hungUp(t *testing.T, p process) {
	p.read(t)
	ctx, hangUp := context.WithCancel(t.Context())
	hangUp()

	p.write(ctx, "")

	assert.Empty(t, p.read(t))
}

func pastTheCache(t *testing.T, p process) {
	p.read(t)
	p.Set("a", "new")

	assert.Equal(t, "new", *contract.Must(p.table.Get(cache.Bypass(t.Context()), []id.ID{"a"}))(t)["a"])
	assert.Equal(t, "old", p.read(t))
}

func strangers(t *testing.T, p process) {
	p.read(t)
	p.Set("a", "new")
	otherKind, otherFormat := p.table, p.table
	otherKind.Kind, otherFormat.Format = "other", 11

	assert.Equal(t, "new", cachetest.Text(t, otherKind, "a"))
	assert.Equal(t, "new", cachetest.Text(t, otherFormat, "a"))
}

func busyReaders(t *testing.T, p process) {
	var readers sync.WaitGroup
	defer readers.Wait()
	for round := range 100 {
		for range 4 {
			readers.Go(func() { p.read(t) })
		}
		p.write(t.Context(), strconv.Itoa(round))
		assert.Equal(t, strconv.Itoa(round), p.read(t))
	}
}
