package eventstest

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/id"
)

// patience bounds every wait. It is not a measure of speed.
const patience = time.Minute

// RunQueue checks the contract of a queue. fresh makes an empty queue, and returns a function that
// connects to it. Each further call stands for a restart: the earlier connection is lost.
func RunQueue(t *testing.T, fresh func(*testing.T) (connect func() events.Queue)) {
	contract.Run(t, fresh, contract.Checks[func() events.Queue]{
		"each consumer gets its own messages":       separateConsumers,
		"a restart delivers what was not settled":   restart,
		"a delayed message holds up no other":       delayed,
		"receiving ends with its context":           cancelled,
		"a worker retries until the handler passes": retried,
		"a hopeless message is buried and replayed": buried,
		"an account is taken out of dead letters":   redacted,
		"some dead letters are replayed alone":      selected,
		"each consumer has a depth and an age":      loaded,
	})
}

func send(t *testing.T, queue events.Queue, consumer string) events.Event {
	t.Helper()
	ids := id.NewSource(time.Now)
	event := events.New(ids, events.UserChanged{UserID: ids.New(id.User)}).At(7)
	require.NoError(t, queue.Send(t.Context(), []events.Message{{Consumer: consumer, Event: event}}))
	return event
}

func receive(t *testing.T, queue events.Queue, consumer string) events.Delivery {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	deliveries, err := queue.Receive(ctx, consumer, 1)
	require.NoError(t, err)
	require.Len(t, deliveries, 1)
	return deliveries[0]
}

func awaitDepth(t *testing.T, queue events.Queue, want int) {
	t.Helper()
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		depth, err := queue.Depth(t.Context())
		assert.NoError(c, err)
		assert.Equal(c, want, depth)
	}, patience, 10*time.Millisecond)
}

func separateConsumers(t *testing.T, connect func() events.Queue) {
	queue := connect()
	require.NoError(t, queue.Send(t.Context(), nil))
	forA, forB := send(t, queue, "a"), send(t, queue, "b")

	b, a := receive(t, queue, "b"), receive(t, queue, "a")

	assert.Equal(t, forA, a.Event())
	assert.Equal(t, forB, b.Event())
	assert.Equal(t, 1, a.Attempt())
	awaitDepth(t, queue, 2)
	require.NoError(t, a.Ack(t.Context()))
	require.NoError(t, b.Ack(t.Context()))
	awaitDepth(t, queue, 0)
}

func restart(t *testing.T, connect func() events.Queue) {
	queue := connect()
	send(t, queue, "a")
	require.NoError(t, receive(t, queue, "a").Ack(t.Context()))
	unsettled := send(t, queue, "a")
	receive(t, queue, "a")

	queue = connect()

	again := receive(t, queue, "a")
	assert.Equal(t, unsettled, again.Event())
	assert.Equal(t, 2, again.Attempt())
	require.NoError(t, again.Ack(t.Context()))
	awaitDepth(t, queue, 0)
}

func delayed(t *testing.T, connect func() events.Queue) {
	queue := connect()
	send(t, queue, "a")
	require.NoError(t, receive(t, queue, "a").Retry(t.Context(), time.Hour))

	later := send(t, queue, "a")

	assert.Equal(t, later, receive(t, queue, "a").Event())
	awaitDepth(t, queue, 2)
}

func cancelled(t *testing.T, connect func() events.Queue) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	deliveries, err := connect().Receive(ctx, "a", 1)
	require.Error(t, err)
	assert.Empty(t, deliveries)
}

// work runs a worker whose handler passes once pass says so, and returns its count of attempts.
func work(t *testing.T, queue events.Queue, pass func(attempt int64) bool) *atomic.Int64 {
	attempts := new(atomic.Int64)
	worker := events.Worker{
		Queue:   queue,
		Retries: events.Retries{Attempts: 3, First: time.Millisecond, Most: 5 * time.Millisecond},
		Log:     slog.New(slog.DiscardHandler),
		Consumer: events.Consumer{Name: "a", Concurrency: 2, Handlers: []events.Handler{
			events.On(func(context.Context, events.Event, events.UserChanged) error {
				if !pass(attempts.Add(1)) {
					return errors.New("the store is down")
				}
				return nil
			}),
		}},
	}
	var running sync.WaitGroup
	running.Go(func() { worker.Run(t.Context()) })
	t.Cleanup(running.Wait)
	return attempts
}

func retried(t *testing.T, connect func() events.Queue) {
	queue := connect()
	send(t, queue, "a")

	attempts := work(t, queue, func(attempt int64) bool {
		if attempt == 1 {
			panic("a bug in the handler")
		}
		return attempt == 3
	})

	require.Eventually(t, func() bool { return attempts.Load() == 3 }, patience, 10*time.Millisecond)
	awaitDepth(t, queue, 0)
	dead, err := queue.DeadLetters(t.Context(), 10)
	require.NoError(t, err)
	assert.Empty(t, dead)
}

func buried(t *testing.T, connect func() events.Queue) {
	queue := connect()
	event := send(t, queue, "a")

	attempts := work(t, queue, func(attempt int64) bool { return attempt > 3 })

	want := []events.DeadLetter{{Message: events.Message{Consumer: "a", Event: event}, Cause: "the store is down"}}
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		dead, err := queue.DeadLetters(t.Context(), 10)
		assert.NoError(c, err)
		assert.Equal(c, want, dead)
	}, patience, 10*time.Millisecond)
	assert.EqualValues(t, 3, attempts.Load())

	replayed, err := queue.Replay(t.Context(), events.Selection{})
	require.NoError(t, err)
	assert.Equal(t, 1, replayed)
	require.Eventually(t, func() bool { return attempts.Load() == 4 }, patience, 10*time.Millisecond)
	awaitDepth(t, queue, 0)
	dead, err := queue.DeadLetters(t.Context(), 10)
	require.NoError(t, err)
	assert.Empty(t, dead)
}

func selected(t *testing.T, connect func() events.Queue) {
	queue, ctx := connect(), t.Context()
	var buried []events.Event
	for _, consumer := range []string{"a", "a", "b"} {
		buried = append(buried, send(t, queue, consumer))
		require.NoError(t, receive(t, queue, consumer).Bury(ctx, "down"))
	}

	assert.Zero(t, contract.Must(queue.Replay(ctx, events.Selection{Consumer: "b", Event: buried[1].ID}))(t))
	assert.Equal(t, 1, contract.Must(queue.Replay(ctx, events.Selection{Event: buried[1].ID}))(t))
	assert.Equal(t, 1, contract.Must(queue.Replay(ctx, events.Selection{Consumer: "b"}))(t))

	assert.Equal(t, buried[1:], []events.Event{receive(t, queue, "a").Event(), receive(t, queue, "b").Event()})
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		dead, err := queue.DeadLetters(ctx, 10)
		assert.NoError(c, err)
		assert.Equal(c, []events.DeadLetter{{Message: events.Message{Consumer: "a", Event: buried[0]}, Cause: "down"}}, dead)
	}, patience, 10*time.Millisecond)
}

func loaded(t *testing.T, connect func() events.Queue) {
	queue, ctx, now := connect(), t.Context(), time.Now().Truncate(time.Second).UTC()
	assert.Empty(t, contract.Must(queue.Loads(ctx))(t))
	sendAged := func(consumer string, age time.Duration) {
		event := events.New(id.NewSource(func() time.Time { return now.Add(-age) }), events.UserChanged{})
		require.NoError(t, queue.Send(ctx, []events.Message{{Consumer: consumer, Event: event}}))
	}
	sendAged("a", time.Hour)
	require.NoError(t, receive(t, queue, "a").Retry(ctx, time.Hour))
	sendAged("a", 0)
	sendAged("b", time.Minute)
	receive(t, queue, "b")

	require.EventuallyWithT(t, func(c *assert.CollectT) {
		loads, err := queue.Loads(ctx)
		assert.NoError(c, err)
		assert.Equal(c, []events.Load{{Name: "a", Depth: 2, Oldest: now.Add(-time.Hour)}, {Name: "b", Depth: 1, Oldest: now.Add(-time.Minute)}}, loads)
	}, patience, 10*time.Millisecond)
}

func redacted(t *testing.T, connect func() events.Queue) {
	queue, ids := connect(), id.NewSource(time.Now)
	gone, other := ids.New(id.User), ids.New(id.User)
	bury := func(payload events.Payload, cause string) events.DeadLetter {
		message := events.Message{Consumer: "a", Event: events.New(ids, payload).At(1)}
		require.NoError(t, queue.Send(t.Context(), []events.Message{message}))
		require.NoError(t, receive(t, queue, "a").Bury(t.Context(), cause))
		return events.DeadLetter{Message: message, Cause: cause}
	}
	bury(events.FollowChanged{FollowerID: other, FolloweeID: gone}, "down")
	bury(events.PostChanged{PostID: "pst_own", AuthorID: gone}, "down")
	unrelated := bury(events.UserChanged{UserID: other}, "down")
	reply := bury(events.PostChanged{PostID: "pst_reply", AuthorID: other, ReplyToAuthorID: gone, QuoteAuthorID: gone, MentionIDs: []id.ID{gone, other}}, "no "+string(gone))

	require.NoError(t, queue.Redact(t.Context(), gone))

	reply.Cause, reply.Event.Data = "no ", events.New(ids, events.PostChanged{PostID: "pst_reply", AuthorID: other, MentionIDs: []id.ID{other}}).Data
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		dead, err := queue.DeadLetters(t.Context(), 10)
		assert.NoError(c, err)
		assert.ElementsMatch(c, []events.DeadLetter{unrelated, reply}, dead)
	}, patience, 10*time.Millisecond)
}
