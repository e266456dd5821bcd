package cache_test

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"

	"tidings/internal/cache"
	"tidings/internal/cache/cachetest"
	"tidings/internal/contract"
	"tidings/internal/id"
)

// counter is a store in which "a" has a number, and whose reads find it and then wait to be let go.
type counter struct {
	cache.Facts[int64]
	value, loads atomic.Int64
	letGo        chan struct{}
}

func newCounter(t *testing.T) *counter {
	c := &counter{letGo: make(chan struct{})}
	c.value.Store(1)
	c.Facts = cache.Facts[int64]{Cache: cachetest.Local(t), Kind: "count", Load: func(ctx context.Context, _ []id.ID) (map[id.ID]int64, error) {
		c.loads.Add(1)
		found := map[id.ID]int64{"a": c.value.Load()}
		select {
		case <-c.letGo:
			return found, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}}
	return c
}

// expect starts a read, and returns once it is waiting.
func (c *counter) expect(t *testing.T, readers *sync.WaitGroup, want int64) {
	readers.Go(func() {
		got, err := c.Get(t.Context(), []id.ID{"a", "absent", "a"})
		assert.NoError(t, err)
		assert.Equal(t, []int64{want, 0, want}, got)
	})
	synctest.Wait()
}

func TestReadersThatMissTogetherShareOneLoad(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCounter(t)
		var readers sync.WaitGroup
		for range 50 {
			c.expect(t, &readers, 1)
		}
		close(c.letGo)
		readers.Wait()

		assert.Equal(t, []int64{0, 1}, contract.Must(c.Get(t.Context(), []id.ID{"absent", "a"}))(t))
		assert.EqualValues(t, 1, c.loads.Load(), "absence is a fact too")
	})
}

func TestAReaderAfterAPurgeDoesNotJoinALoadFromBeforeIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCounter(t)
		var readers sync.WaitGroup
		c.expect(t, &readers, 1)
		c.value.Store(2)
		assert.NoError(t, c.Cache.Forget(t.Context(), cache.Keys(c.Kind, "a")...))
		c.expect(t, &readers, 2)
		close(c.letGo)
		readers.Wait()

		assert.Equal(t, []int64{2}, contract.Must(c.Get(t.Context(), []id.ID{"a"}))(t))
	})
}

func TestAReaderThatHangsUpFailsNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCounter(t)
		var readers sync.WaitGroup
		ctx, hangUp := context.WithCancel(t.Context())
		readers.Go(func() {
			_, err := c.Get(ctx, []id.ID{"a", "absent"})
			assert.ErrorIs(t, err, context.Canceled)
		})
		synctest.Wait()
		c.expect(t, &readers, 1)
		hangUp()
		synctest.Wait()
		close(c.letGo)
		readers.Wait()
	})
}
