package cached

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/id"
	"tidings/subgraphs/feed"
)

// alternating is a log in which "odd" and "even" take turns.
type alternating struct{ feed.Log }

func (alternating) ReadAll(_ context.Context, after, upTo int64) (changes []feed.Change, _ error) {
	for n := after + 1; n <= upTo; n++ {
		changes = append(changes, feed.Change{Sequence: n, ActorID: []id.ID{"even", "odd"}[n%2]})
	}
	return changes, nil
}

func TestATailDropsItsOlderHalfAndSaysSo(t *testing.T) {
	end, odd := newTail(alternating{}), []id.ID{"odd"}
	const head = tailLength + tailStep
	for after := int64(0); after < head; after += tailStep {
		changes, _, err := end.read(t.Context(), odd, after, after+tailStep)
		require.NoError(t, err)
		require.Len(t, changes, tailStep/2)
	}

	kept, held := end.find(odd, head-tailLength/2, head)
	assert.True(t, held)
	assert.Len(t, kept, tailLength/4)
	assert.Len(t, end.byActor["odd"], tailLength/4)
	_, held, err := end.read(t.Context(), odd, head-tailLength/2-1, head)
	assert.NoError(t, err)
	assert.False(t, held)
}
