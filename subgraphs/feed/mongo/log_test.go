package mongo_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/internal/live"
	"tidings/internal/mongodb/mongotest"
	"tidings/subgraphs/feed"
	"tidings/subgraphs/feed/mongo"
)

func TestAReaderMissesNothingThatManyProcessesAppend(t *testing.T) {
	const processes, appenders, each = 4, 32, 10
	ctx, site, done := t.Context(), mongotest.New(t), make(chan struct{})
	reader := mongo.New(site.Open(t))
	mark := contract.Must(reader.Head(ctx))(t)
	var appending sync.WaitGroup
	for p := range processes {
		log := mongo.New(site.Open(t))
		for a := range appenders {
			appending.Go(func() {
				for i := range each {
					changes := []feed.Change{{Key: fmt.Sprint(p, a, i), ActorID: "a"}, {Key: fmt.Sprint("shared", a, i), ActorID: "a"}}
					assert.NoError(t, log.Append(ctx, time.Now(), changes))
				}
			})
		}
	}
	go func() { appending.Wait(); close(done) }()

	seen := 0
	for finished := false; !finished; {
		select {
		case <-done:
			finished = true
		default:
		}
		head := contract.Must(reader.Head(ctx))(t)
		seen += len(contract.Must(reader.Read(ctx, []id.ID{"a"}, mark.Sequence, head.Sequence, 10_000))(t))
		mark = head
	}

	assert.Equal(t, (processes+1)*appenders*each, seen)
}

func TestALongLogIsTrimmedInBatches(t *testing.T) {
	ctx, log, now := t.Context(), mongo.New(mongotest.New(t).Open(t)), time.Now()
	old := make([]feed.Change, 2500)
	for i := range old {
		old[i] = feed.Change{Key: fmt.Sprint(i), ActorID: "a"}
	}
	require.NoError(t, log.Append(ctx, now.Add(-time.Hour), old))

	require.NoError(t, log.Trim(ctx, now))

	head := contract.Must(log.Head(ctx))(t)
	_, err := log.Read(ctx, []id.ID{"a"}, head.Sequence-1, head.Sequence, 1)
	assert.ErrorIs(t, err, live.ErrTrimmed)
}
