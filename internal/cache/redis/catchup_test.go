package redis_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/cache/cachetest"
	"tidings/internal/cache/redis"
	"tidings/internal/redisdb/redistest"
)

func TestAProcessThatCatchesUpReadsAnothersWrite(t *testing.T) {
	redistest.Each(t, func(t *testing.T, newSite func(*testing.T) redistest.Site) {
		site, notes := newSite(t), new(cachetest.Notes)
		one, other := site.Connect(t), site.Connect(t)
		redistest.Agree(t, one, other)
		writer, reader := notes.Table(redis.New(one)), notes.Table(redis.New(other))
		defer writer.Cache.Close()
		defer reader.Cache.Close()

		for round := range 200 {
			notes.Set("a", strconv.Itoa(round))
			require.NoError(t, writer.Cache.Purge(t.Context(), writer.Kind, "a"))
			require.NoError(t, reader.Cache.CatchUp(t.Context()))
			require.Equal(t, strconv.Itoa(round), cachetest.Text(t, reader, "a"))
		}
	})
}

func TestAProcessThatCannotCatchUpAsksTheStoreUntilItHas(t *testing.T) {
	site, notes := redistest.Single(t), new(cachetest.Notes)
	dammed, dam := site.Dammed(t)
	one, other := site.Connect(t), dammed.Connect(t)
	redistest.Agree(t, one, other)
	writer, reader := notes.Table(redis.New(one)), notes.Table(redis.New(other))
	defer writer.Cache.Close()
	defer reader.Cache.Close()
	notes.Set("a", "old")
	cachetest.Text(t, reader, "a")

	release := dam.Hold()
	defer release()
	notes.Set("a", "new")
	require.NoError(t, writer.Cache.Purge(t.Context(), writer.Kind, "a"))
	require.NoError(t, reader.Cache.CatchUp(t.Context()))
	assert.Equal(t, "new", cachetest.Text(t, reader, "a"))

	release()
	redistest.Await(t, func() bool { return reader.Cache.CatchUp(t.Context()) == nil && reader.Cache.Usable(t.Context()) })
	assert.Equal(t, "new", cachetest.Text(t, reader, "a"))
}
