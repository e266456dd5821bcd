package mongo

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/internal/mongodb/mongotest"
	"tidings/subgraphs/feed"
)

func TestStalledAppendersHoldNobodyUp(t *testing.T) {
	ctx, log := t.Context(), New(mongotest.New(t).Open(t))
	var want []feed.Change
	var stalled logHead
	for full := false; !full; {
		next := feed.Change{Sequence: int64(len(want) + 1), Key: fmt.Sprint(len(want)), ActorID: "a"}
		want = append(want, next)
		head, queued, err := log.enqueue(ctx, []change{{Change: numbered(next)}})
		require.NoError(t, err)
		stalled, full = head, !queued
	}
	assert.Zero(t, contract.Must(log.Head(ctx))(t).Sequence)

	require.NoError(t, log.Append(ctx, time.Time{}, want[len(want)-1:]))
	require.NoError(t, log.publish(ctx, stalled), "one that wakes late changes nothing")

	head := contract.Must(log.Head(ctx))(t)
	assert.EqualValues(t, len(want), head.Sequence)
	assert.Equal(t, want, contract.Must(log.Read(ctx, []id.ID{"a"}, 0, head.Sequence, 100))(t))
}
