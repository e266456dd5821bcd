package activemq_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/backup"
	"tidings/internal/stacktest"
)

func TestABackupHasEveryMessageOrIsRefused(t *testing.T) {
	t.Parallel()
	queue := open(t, stacktest.Config(t))
	tables := queue.Backup().Tables
	queued, dead := tables[0].(backup.Table[backup.QueuedEvent]), tables[1].(backup.Table[backup.DeadLetter])
	var found []backup.QueuedEvent
	collect := func(m backup.QueuedEvent) error {
		found = append(found, m)
		return nil
	}
	var want []backup.QueuedEvent
	for _, event := range send(t, queue, 150) {
		want = append(want, backup.QueuedEvent{Consumer: "a", Event: event})
	}
	inHand := receive(t, queue, 2)
	require.NoError(t, inHand[0].Retry(t.Context(), time.Hour))
	awaitDepth(t, queue, len(want))
	require.NoError(t, queued.Dump(t.Context(), collect))
	assert.ElementsMatch(t, want, found, "ready, delayed and in a worker's hands")

	send(t, queue, 400)
	assert.ErrorContains(t, queued.Dump(t.Context(), collect), "maxBrowsePageSize")

	letters := make([]backup.DeadLetter, 450)
	for i := range letters {
		letters[i] = backup.DeadLetter{Consumer: "b", Event: want[0].Event, Cause: "a cause"}
	}
	require.NoError(t, dead.Load(t.Context(), letters))
	for range 2 {
		var dumped []backup.DeadLetter
		require.NoError(t, dead.Dump(t.Context(), func(d backup.DeadLetter) error {
			dumped = append(dumped, d)
			return nil
		}))
		assert.Equal(t, letters, dumped)
	}
}
