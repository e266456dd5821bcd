package activemq_test

import (
	"context"
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/config"
	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/events/activemq"
	"tidings/internal/events/eventstest"
	"tidings/internal/id"
	"tidings/internal/stacktest"
)

// patience bounds every wait. It is not a measure of speed.
const patience = time.Minute

func open(t testing.TB, cfg config.Config) *activemq.Queue {
	t.Helper()
	queue, err := activemq.Open(cfg.ActiveMQ, cfg.Site, []string{"a", "b"}, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, queue.Close()) })
	return queue
}

// send sends new events to the consumer a.
func send(t testing.TB, queue events.Queue, count int) []events.Event {
	t.Helper()
	ids := id.NewSource(time.Now)
	sent, messages := make([]events.Event, count), make([]events.Message, count)
	for i := range sent {
		sent[i] = events.New(ids, events.UserChanged{UserID: ids.New(id.User)})
		messages[i] = events.Message{Consumer: "a", Event: sent[i]}
	}
	require.NoError(t, queue.Send(t.Context(), messages))
	return sent
}

// receive takes that many deliveries, as a worker with that many hands would.
func receive(t *testing.T, queue events.Queue, count int) (deliveries []events.Delivery) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	for len(deliveries) < count {
		deliveries = append(deliveries, contract.Must(queue.Receive(ctx, "a", count-len(deliveries)))(t)...)
	}
	require.Len(t, deliveries, count)
	return deliveries
}

func awaitDepth(t testing.TB, queue events.Queue, want int) {
	t.Helper()
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		depth, err := queue.Depth(t.Context())
		assert.NoError(c, err)
		assert.Equal(c, want, depth)
	}, patience, 10*time.Millisecond)
}

// work runs a worker for the consumer a until the test ends.
func work(t testing.TB, queue events.Queue, attempts int, handle func(context.Context, events.Event, events.UserChanged) error) {
	worker := events.Worker{
		Queue: queue, Log: slog.New(slog.DiscardHandler),
		Retries:  events.Retries{Attempts: attempts, First: time.Millisecond, Most: time.Millisecond},
		Consumer: events.Consumer{Name: "a", Concurrency: 32, Handlers: []events.Handler{events.On(handle)}},
	}
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		worker.Run(t.Context())
	}()
	t.Cleanup(func() { <-stopped })
}

func TestContract(t *testing.T) {
	eventstest.RunQueue(t, func(t *testing.T) func() events.Queue {
		cfg := stacktest.Config(t)
		var queue *activemq.Queue
		return func() events.Queue {
			if queue != nil {
				require.NoError(t, queue.Close())
			}
			queue = open(t, cfg)
			return queue
		}
	})
}

func BenchmarkSend(b *testing.B) {
	queue := open(b, stacktest.Config(b))
	for b.Loop() {
		send(b, queue, 256)
	}
	b.ReportMetric(float64(256*b.N)/b.Elapsed().Seconds(), "sent/s")
	start := time.Now()
	handled := make(chan struct{}, 256*b.N)
	work(b, queue, 1, func(context.Context, events.Event, events.UserChanged) error {
		handled <- struct{}{}
		return nil
	})
	for range cap(handled) {
		<-handled
	}
	awaitDepth(b, queue, 0)
	b.ReportMetric(float64(256*b.N)/time.Since(start).Seconds(), "handled/s")
}

func BenchmarkDepth(b *testing.B) {
	queue := open(b, stacktest.Config(b))
	work(b, queue, 1, func(context.Context, events.Event, events.UserChanged) error { return nil })
	for b.Loop() {
		contract.Must(queue.Depth(b.Context()))(b)
	}
}
