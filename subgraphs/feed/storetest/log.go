package storetest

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
	"tidings/subgraphs/feed"
)

// RunLog checks the contract of feed.Log.
func RunLog(t *testing.T, open func(*testing.T) feed.Log) {
	contract.Run(t, open, contract.Checks[feed.Log]{
		"changes are read by actor, once, in order":     logOrder,
		"a reader that follows the head misses nothing": logTail,
		"all actors' are read, or one's latest":         logAllAndLatest,
		"reading from a trimmed point is refused":       logTrim,
	})
}

func change(key string, actor id.ID) feed.Change {
	return feed.Change{Key: key, Kind: feed.Posted, ActorID: actor, PostID: id.ID("pst_" + key)}
}

func appendAt(t *testing.T, log feed.Log, at time.Time, changes ...feed.Change) live.Mark {
	require.NoError(t, log.Append(t.Context(), at, changes))
	return contract.Must(log.Head(t.Context()))(t)
}

func keys(changes []feed.Change) (keys []string) {
	for _, c := range changes {
		keys = append(keys, c.Key)
	}
	return keys
}

func logOrder(t *testing.T, log feed.Log) {
	ctx, actors := t.Context(), []id.ID{"a", "b"}
	start := contract.Must(log.Head(ctx))(t)
	middle := appendAt(t, log, time.Now(), change("3", "b"), change("2", "x"), change("1", "a"))
	at := time.Now().UTC().Truncate(time.Millisecond)
	end := appendAt(t, log, at, change("1", "a"), change("0", "b"))
	read := func(after, upTo live.Mark, limit int) []feed.Change {
		return contract.Must(log.Read(ctx, actors, after.Sequence, upTo.Sequence, limit))(t)
	}

	assert.Regexp(t, `^\w+$`, start.Epoch)
	assert.Equal(t, start.Epoch, end.Epoch)
	assert.Equal(t, []string{"3", "1", "0"}, keys(read(start, end, 10)))
	assert.Equal(t, []string{"3", "1"}, keys(read(start, middle, 10)))
	assert.Equal(t, []string{"3"}, keys(read(start, end, 1)))
	last := change("0", "b")
	last.Sequence, last.At = end.Sequence, at
	assert.Equal(t, []feed.Change{last}, read(middle, end, 10))
}

func logAllAndLatest(t *testing.T, log feed.Log) {
	ctx := t.Context()
	start := appendAt(t, log, time.Now(), change("1", "a"))
	middle := appendAt(t, log, time.Now(), change("2", "b"), change("3", "a"))
	appendAt(t, log, time.Now(), change("0", "a"))

	assert.Equal(t, []string{"2", "3"}, keys(contract.Must(log.ReadAll(ctx, start.Sequence, middle.Sequence))(t)))
	assert.Equal(t, []string{"0", "3"}, keys(contract.Must(log.Latest(ctx, "a", 2))(t)))
	assert.Empty(t, contract.Must(log.Latest(ctx, "x", 2))(t))
}

func logTail(t *testing.T, log feed.Log) {
	const writers, each = 8, 15
	ctx, done := t.Context(), make(chan struct{})
	mark := contract.Must(log.Head(ctx))(t)
	var writing sync.WaitGroup
	for w := range writers {
		writing.Go(func() {
			for i := range each {
				assert.NoError(t, log.Append(ctx, time.Now(), []feed.Change{change(fmt.Sprint(w, "-", i), "a")}))
			}
		})
	}
	go func() { writing.Wait(); close(done) }()

	var seen []string
	for finished := false; !finished; {
		select {
		case <-done:
			finished = true
		default:
		}
		head := contract.Must(log.Head(ctx))(t)
		seen = append(seen, keys(contract.Must(log.Read(ctx, []id.ID{"a"}, mark.Sequence, head.Sequence, 1000))(t))...)
		mark = head
	}

	assert.Len(t, seen, writers*each)
}

func logTrim(t *testing.T, log feed.Log) {
	ctx, now, actors := t.Context(), time.Now(), []id.ID{"a"}
	start := contract.Must(log.Head(ctx))(t)
	require.NoError(t, log.Trim(ctx, now))
	old := appendAt(t, log, now.Add(-2*time.Hour), change("old", "a"))
	head := appendAt(t, log, now, change("new", "a"))

	require.NoError(t, log.Trim(ctx, now.Add(-time.Hour)))
	_, err := log.Read(ctx, actors, start.Sequence, head.Sequence, 10)
	require.ErrorIs(t, err, live.ErrTrimmed)
	assert.Equal(t, []string{"new"}, keys(contract.Must(log.Read(ctx, actors, old.Sequence, head.Sequence, 10))(t)))

	require.NoError(t, log.Trim(ctx, now.Add(time.Hour)))
	assert.Equal(t, head, contract.Must(log.Head(ctx))(t))
	_, err = log.Read(ctx, actors, old.Sequence, head.Sequence, 10)
	require.ErrorIs(t, err, live.ErrTrimmed)
	next := appendAt(t, log, now, change("next", "a"))
	assert.Equal(t, []string{"next"}, keys(contract.Must(log.Read(ctx, actors, head.Sequence, next.Sequence, 10))(t)))
}
