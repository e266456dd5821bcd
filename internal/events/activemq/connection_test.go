package activemq_test

import (
	"context"
	"net"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/config"
	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/fault"
	"tidings/internal/stacktest"
)

func roundTrip(t *testing.T, queue events.Queue) {
	t.Helper()
	sent := send(t, queue, 1)
	delivery := receive(t, queue, 1)[0]
	assert.Equal(t, sent[0], delivery.Event())
	require.NoError(t, delivery.Ack(t.Context()))
	awaitDepth(t, queue, 0)
}

func assertDown(t *testing.T, err error) {
	t.Helper()
	assert.True(t, fault.Is(err, fault.Unavailable), "got %v", err)
}

func TestTLS(t *testing.T) {
	t.Parallel()
	cfg := stacktest.Config(t)
	cfg.ActiveMQ.Addresses, cfg.ActiveMQ.TLS = []string{"127.0.0.1:61714"}, stacktest.TLS()
	queue := open(t, cfg)
	require.Eventually(t, func() bool { return queue.Ping(t.Context()) == nil }, patience, 10*time.Millisecond)
	roundTrip(t, queue)

	cfg.ActiveMQ.TLS = config.TLS{Enabled: true}
	assert.ErrorContains(t, open(t, cfg).Ping(t.Context()), "certificate")
}

func TestAWrongPasswordIsRefused(t *testing.T) {
	t.Parallel()
	cfg := stacktest.Config(t)
	cfg.ActiveMQ.Password = "mistyped"
	err := open(t, cfg).Ping(t.Context())
	assertDown(t, err)
	assert.ErrorContains(t, err, "password is invalid")
}

func TestFailover(t *testing.T) {
	t.Parallel()
	cfg := stacktest.Config(t)
	silent := contract.Must(net.Listen("tcp", "127.0.0.1:0"))(t)
	defer silent.Close()
	primary, standby := stacktest.NewValve(t, cfg.ActiveMQ.Addresses[0]), stacktest.NewValve(t, cfg.ActiveMQ.Addresses[0])
	standby.Shut()
	cfg.ActiveMQ.Addresses = []string{silent.Addr().String(), standby.Address, primary.Address}
	queue := open(t, cfg)
	roundTrip(t, queue)

	primary.Shut()
	standby.Open()

	require.Eventually(t, func() bool { return queue.Ping(t.Context()) == nil }, patience, 10*time.Millisecond)
	handled := make(chan events.Event, 1)
	sent := send(t, queue, 1)
	work(t, queue, 1, func(_ context.Context, event events.Event, _ events.UserChanged) error {
		handled <- event
		return nil
	})
	awaitDepth(t, queue, 0)
	assert.Equal(t, sent[0], <-handled)
}

func TestAnOutageLosesNothing(t *testing.T) {
	t.Parallel()
	cfg := stacktest.Config(t)
	valve := stacktest.NewValve(t, cfg.ActiveMQ.Addresses[0])
	cfg.ActiveMQ.Addresses = []string{valve.Address}
	queue := open(t, cfg)
	sent := send(t, queue, 5)
	inHand := receive(t, queue, 2)
	awaitDepth(t, queue, 5)

	valve.Shut()

	assertDown(t, queue.Send(t.Context(), []events.Message{{Consumer: "a", Event: sent[0]}}))
	assertDown(t, queue.Ping(t.Context()))
	assertDown(t, inHand[0].Retry(t.Context(), time.Hour))
	assertDown(t, inHand[1].Bury(t.Context(), "lost"))
	_, err := queue.Receive(t.Context(), "a", 1)
	assertDown(t, err)
	_, err = queue.Depth(t.Context())
	assertDown(t, err)
	_, err = queue.DeadLetters(t.Context(), 1)
	assertDown(t, err)
	_, err = queue.Replay(t.Context(), events.Selection{})
	assertDown(t, err)

	valve.Open()

	var received []events.Event
	for range sent {
		delivery := receive(t, queue, 1)[0]
		received = append(received, delivery.Event())
		require.NoError(t, delivery.Ack(t.Context()))
	}
	assert.ElementsMatch(t, sent, received)
	awaitDepth(t, queue, 0)
}

func TestGivingUpOnAReceiptWedgesNothing(t *testing.T) {
	t.Parallel()
	queue := open(t, stacktest.Config(t))
	for wait := range 20 {
		require.NoError(t, queue.Ping(t.Context()))
		ctx, cancel := context.WithTimeout(t.Context(), time.Duration(wait)*50*time.Microsecond)
		_ = queue.Ping(ctx) // It may or may not be in time.
		cancel()
	}
	roundTrip(t, queue)
}
