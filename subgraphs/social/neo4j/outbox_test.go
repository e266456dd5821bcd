package neo4j

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/stacktest"
)

func unsent(t *testing.T, store *Store, limit int) []id.ID {
	found, err := store.Unsent(t.Context(), limit)
	assert.NoError(t, err)
	return id.Each(found, func(e events.Event) id.ID { return e.ID })
}

func TestEventsThatAreLeftGoToOneOtherProcess(t *testing.T) {
	ctx, cfg, ids := t.Context(), stacktest.Config(t), id.NewSource(time.Now)
	author, others := open(t, cfg), []*Store{connect(t, cfg), connect(t, cfg), connect(t, cfg)}
	for _, process := range append(others, author) {
		process.hold = time.Hour
	}
	var committed []id.ID
	for _, followee := range []id.ID{"b", "c", "d", "e", "f"} {
		committed = append(committed, follow(t, author, ids, "a", followee))
	}
	assert.Len(t, author.Committed(), 1)
	assert.Equal(t, committed, unsent(t, author, 10))
	assert.Empty(t, unsent(t, others[0], 10))
	assert.Equal(t, 5, contract.Must(others[0].Depth(ctx))(t))

	contract.Must(author.query(ctx, eachEvent+" SET e.due = 0", nil))(t)
	claims := make([][]id.ID, len(others))
	var relays sync.WaitGroup
	for i, other := range others {
		relays.Go(func() { claims[i] = unsent(t, other, 2) })
	}
	relays.Wait()

	assert.ElementsMatch(t, [][]id.ID{committed[:2], committed[2:4], committed[4:]}, claims)
	assert.Equal(t, claims[0], unsent(t, others[0], 10))
	assert.Empty(t, unsent(t, author, 10))
	for _, process := range others {
		require.NoError(t, process.MarkSent(ctx, committed))
	}
	assert.Zero(t, contract.Must(author.Depth(ctx))(t))
}
