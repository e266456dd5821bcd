package activemq_test

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-stomp/stomp/v3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/stacktest"
)

func TestEveryCrashCountsAsAnAttempt(t *testing.T) {
	t.Parallel()
	cfg := stacktest.Config(t)
	send(t, open(t, cfg), 1)
	for attempt := 1; attempt <= 4; attempt++ {
		queue := open(t, cfg)
		assert.Equal(t, attempt, receive(t, queue, 1)[0].Attempt())
		require.NoError(t, queue.Close())
	}
}

func TestARetryOutlivesItsWorker(t *testing.T) {
	t.Parallel()
	cfg := stacktest.Config(t)
	first := open(t, cfg)
	sent := send(t, first, 2)
	deliveries := receive(t, first, 2)
	require.NoError(t, deliveries[0].Retry(t.Context(), time.Hour))
	require.NoError(t, deliveries[1].Retry(t.Context(), time.Second))
	require.NoError(t, first.Close())

	second := open(t, cfg)
	again := receive(t, second, 1)[0]

	assert.Equal(t, sent[1], again.Event())
	assert.Greater(t, again.Attempt(), 1)
	require.NoError(t, again.Ack(t.Context()))
	awaitDepth(t, second, 1)
}

func TestABacklogOfRetriesDrainsAfterARestart(t *testing.T) {
	t.Parallel()
	const count = 1100 // Several of the broker's pages.
	cfg := stacktest.Config(t)
	first := open(t, cfg)
	send(t, first, count)
	for range count {
		require.NoError(t, receive(t, first, 1)[0].Retry(t.Context(), 5*time.Second))
	}
	require.NoError(t, first.Close())

	second := open(t, cfg)
	var handled atomic.Int64
	work(t, second, 10, func(context.Context, events.Event, events.UserChanged) error {
		handled.Add(1)
		return nil
	})

	awaitDepth(t, second, 0)
	assert.GreaterOrEqual(t, handled.Load(), int64(count))
}

func TestWorkersFillTheirHandsAndHoardNothing(t *testing.T) {
	t.Parallel()
	cfg := stacktest.Config(t)
	slow, wide := open(t, cfg), open(t, cfg)
	send(t, slow, 34)

	for _, delivery := range append(receive(t, slow, 2), receive(t, wide, 32)...) {
		require.NoError(t, delivery.Ack(t.Context()))
	}

	awaitDepth(t, slow, 0)
}

func TestDepthIsNeverZeroWhileAMessageIsRetried(t *testing.T) {
	t.Parallel()
	const attempts = 150
	cfg := stacktest.Config(t)
	observer := open(t, cfg)
	send(t, observer, 1)
	var made atomic.Int64
	work(t, open(t, cfg), attempts, func(context.Context, events.Event, events.UserChanged) error {
		if made.Add(1) < attempts {
			return errors.New("not yet")
		}
		return nil
	})

	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	for depth := 1; depth > 0; {
		depth = contract.Must(observer.Depth(ctx))(t)
	}

	assert.EqualValues(t, attempts, made.Load())
}

func TestAnUnreadableMessageIsBuried(t *testing.T) {
	t.Parallel()
	cfg := stacktest.Config(t)
	conn := contract.Must(stomp.Dial("tcp", cfg.ActiveMQ.Addresses[0], stomp.ConnOpt.Login(cfg.ActiveMQ.Username, cfg.ActiveMQ.Password)))(t)
	defer func() { _ = conn.MustDisconnect() }()
	require.NoError(t, conn.Send("/queue/tidings."+cfg.Site+".ready.a", "", []byte("\xff{"), stomp.SendOpt.Receipt))
	queue := open(t, cfg)
	work(t, queue, 1, func(context.Context, events.Event, events.UserChanged) error { return nil })

	for range 2 {
		awaitDepth(t, queue, 0)
		dead := contract.Must(queue.DeadLetters(t.Context(), 10))(t)
		require.Len(t, dead, 1)
		assert.Equal(t, "a", dead[0].Consumer)
		assert.Contains(t, dead[0].Cause, "not an event")
		assert.Equal(t, 1, contract.Must(queue.Replay(t.Context(), events.Selection{}))(t))
	}
}

func TestMoreDeadLettersThanABatchAreReplayed(t *testing.T) {
	t.Parallel()
	const count = 1100
	cause := "a: b\\c\x00\n" + strings.Repeat("long ", 3000)
	queue := open(t, stacktest.Config(t))
	assert.Zero(t, contract.Must(queue.Replay(t.Context(), events.Selection{}))(t))
	send(t, queue, count)
	require.NoError(t, receive(t, queue, 1)[0].Bury(t.Context(), cause))
	for range count - 1 {
		require.NoError(t, receive(t, queue, 1)[0].Bury(t.Context(), "short"))
	}

	dead := contract.Must(queue.DeadLetters(t.Context(), 3))(t)
	require.Len(t, dead, 3)
	assert.Equal(t, cause, dead[0].Cause)
	assert.Equal(t, count, contract.Must(queue.Replay(t.Context(), events.Selection{}))(t))
	assert.Empty(t, contract.Must(queue.DeadLetters(t.Context(), 3))(t))
	for range count {
		delivery := receive(t, queue, 1)[0]
		assert.Equal(t, 1, delivery.Attempt())
		require.NoError(t, delivery.Ack(t.Context()))
	}
	awaitDepth(t, queue, 0)
}
