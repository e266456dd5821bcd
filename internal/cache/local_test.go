package cache

import (
	"context"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/id"
)

func TestMemoryIsBounded(t *testing.T) {
	c := NewLocal()
	defer c.Close()
	c.Limit(50 << 20)
	large := Facts[int]{
		Cache: c, Kind: "large", Bytes: func(int) int { return 1 << 20 },
		Load: func(context.Context, []id.ID) (map[id.ID]int, error) { return nil, nil },
	}
	for i := range 200 {
		_, err := large.Get(t.Context(), []id.ID{id.ID(strconv.Itoa(i))})
		require.NoError(t, err)
	}
	c.local.slots.CleanUp()

	assert.InDelta(t, 50, c.local.slots.EstimatedSize(), 2)
}
