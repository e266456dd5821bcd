package redis_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"

	"tidings/internal/contract"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/redisdb/redistest"
)

func TestAnOutageLeavesTheStoreWorkingAndNothingStale(t *testing.T) {
	site, valve := redistest.Single(t).Valved(t)
	p := startPair(t, site, site)
	p.writer.read(t)
	p.reader.read(t)

	valve.Shut()
	p.writer.write(t, "new")
	assert.Equal(t, "new", p.writer.read(t))
	redistest.Await(t, func() bool { return p.reader.read(t) == "new" })
	assert.Zero(t, redistest.Trips(t, func(ctx context.Context) {
		p.writer.table.Changed(ctx, "a")
		contract.Must(p.writer.table.Get(ctx, []id.ID{"a"}))(t)
	}), "nothing waits for a server that is known to be down")

	valve.Open() // Redis still holds the old copy.
	p.agree(t)
	p.notes.Loads()
	assert.Equal(t, "new", p.reader.read(t))
	assert.Equal(t, "new", p.writer.read(t))
	assert.Equal(t, 1, p.notes.Loads(), "the cache is in use again")
}

func TestAWriterThatWasCutOffVoidsTheOthersCopies(t *testing.T) {
	site := redistest.Single(t)
	valved, valve := site.Valved(t)
	p := startPair(t, valved, site)
	p.reader.read(t)

	valve.Shut()
	p.notes.Set("a", "")
	assert.True(t, fault.Is(p.writer.table.Cache.Purge(t.Context(), p.writer.table.Kind, "a"), fault.Unavailable))
	valve.Open()
	p.agree(t)

	assert.Empty(t, p.reader.read(t))
	assert.Empty(t, p.writer.read(t))
}

func TestAFillFromBeforeAnOutageIsDropped(t *testing.T) {
	site := redistest.Single(t)
	valved, valve := site.Valved(t)
	p := startPair(t, valved, site)

	p.race(t, func() {
		valve.Shut()
		p.writer.write(t, "")
		valve.Open()
		p.agree(t)
	})
}

func TestAStalledProcessStopsTrustingItsCopies(t *testing.T) {
	site := redistest.Single(t)
	dammed, dam := site.Dammed(t)
	p := startPair(t, site, dammed)
	p.reader.read(t)

	release := dam.Hold()
	defer release()
	p.writer.write(t, "new")
	redistest.Await(t, func() bool { return p.reader.read(t) == "new" })

	release()
	p.agree(t)
	assert.Equal(t, "new", p.reader.read(t))
}
