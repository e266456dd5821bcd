package delivery_test

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/internal/secrets"
	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/internal/vault"
	"tidings/subgraphs/notifications/delivery"
	"tidings/subgraphs/notifications/delivery/sqlite"
)

type rig struct {
	*delivery.Service
	t     *testing.T
	deps  delivery.Deps
	keys  secrets.Secrets
	ahead atomic.Int64
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	r, start := &rig{t: t, keys: secrets.New()}, time.Now().UTC().Truncate(time.Millisecond)
	now := func() time.Time { return start.Add(time.Duration(r.ahead.Load())) }
	r.deps = delivery.Deps{Store: sqlitetest.Store(t, sqlite.Open), Vault: vault.New(r.keys.DataKeys(), now), Now: now, Log: slog.New(slog.DiscardHandler)}
	r.Service = delivery.New(r.deps)
	return r
}

// work starts a worker, as another process would.
func (r *rig) work(send delivery.Sender) (stop func()) {
	ctx, cancel := context.WithCancel(r.t.Context())
	var running sync.WaitGroup
	running.Go(func() { delivery.New(r.deps).Run(ctx, map[delivery.Channel]delivery.Sender{delivery.Webhook: send}) })
	stop = func() { cancel(); running.Wait() }
	r.t.Cleanup(stop)
	return stop
}

func (r *rig) enqueue(holder id.ID, n int, ttl time.Duration) []delivery.Delivery {
	to := delivery.Endpoint{Channel: delivery.Webhook, HolderID: holder, OwnerID: holder}
	to = contract.Must(delivery.Register(r.t.Context(), r.Service, to, string(holder), "address"))(r.t)
	deliveries := make([]delivery.Delivery, n)
	for i := range deliveries {
		deliveries[i] = delivery.Delivery{ID: delivery.IDOf(r.deps.Now(), holder, id.ID(fmt.Sprint(i))), Channel: to.Channel, Endpoint: to.Key, HolderID: holder}
	}
	require.NoError(r.t, r.Enqueue(r.t.Context(), ttl, deliveries))
	return deliveries
}

func (r *rig) await(holder id.ID, state delivery.State, n int) (found []delivery.Delivery) {
	require.Eventually(r.t, func() bool {
		found, _ = r.Deliveries(r.t.Context(), delivery.Filter{HolderID: holder, State: state}, 1000)
		return len(found) == n
	}, time.Minute, 5*time.Millisecond)
	return found
}

func deliver(context.Context, delivery.Delivery, delivery.Endpoint) (delivery.Outcome, error) {
	return delivery.Outcome{State: delivery.Delivered}, nil
}

func TestWorkersSendEachOnceAndPassASlowEndpoint(t *testing.T) {
	r := newRig(t)
	r.enqueue("slow", 300, time.Hour)
	r.ahead.Add(int64(time.Second))
	r.enqueue("quick", 60, time.Hour)
	r.enqueue("quick", 60, time.Hour)
	var sent atomic.Int32
	for range 3 {
		r.work(func(ctx context.Context, d delivery.Delivery, to delivery.Endpoint) (delivery.Outcome, error) {
			if d.HolderID == "slow" {
				<-ctx.Done()
			} else {
				sent.Add(1)
			}
			return deliver(ctx, d, to)
		})
	}
	r.await("quick", delivery.Delivered, 60)
	assert.EqualValues(t, 60, sent.Load())
	r.await("slow", delivery.Pending, 300)
}

func TestAnotherWorkerTakesOverWhenALeaseEnds(t *testing.T) {
	r, begun := newRig(t), make(chan struct{})
	r.enqueue("partner", 1, time.Hour)
	stop := r.work(func(ctx context.Context, _ delivery.Delivery, _ delivery.Endpoint) (delivery.Outcome, error) {
		close(begun)
		<-ctx.Done()
		return delivery.Outcome{}, ctx.Err()
	})
	<-begun
	stop()
	r.ahead.Add(int64(2 * time.Minute))
	r.work(deliver)
	assert.Equal(t, 2, r.await("partner", delivery.Delivered, 1)[0].Attempts)
}

func TestRetriesBackOffUntilTheTimeToLiveAndThenTheRecordGoes(t *testing.T) {
	r := newRig(t)
	queued := r.enqueue("partner", 1, time.Minute)
	refuse := func(context.Context, delivery.Delivery, delivery.Endpoint) (delivery.Outcome, error) { panic("a bug") }
	for attempt, longest := range []time.Duration{10 * time.Second, 20 * time.Second} {
		stop := r.work(refuse)
		var d delivery.Delivery
		for d.Version != int64(2*attempt+2) {
			d = r.await("partner", delivery.Pending, 1)[0]
		}
		stop()
		wait := d.Due.Sub(r.deps.Now())
		assert.InDelta(t, longest*7/8, wait, float64(longest/8+time.Millisecond))
		r.ahead.Add(int64(longest))
	}
	r.work(refuse)
	assert.Equal(t, 3, r.await("partner", delivery.Expired, 1)[0].Attempts)

	r.ahead.Add(int64(8 * 24 * time.Hour))
	require.NoError(t, r.Sweep(t.Context()))
	require.NoError(t, r.Enqueue(t.Context(), time.Minute, queued))
	r.await("partner", "", 0)
}

func TestAClientConnectsOnlyWithinItsReach(t *testing.T) {
	r := newRig(t)
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the test's own server was reached") }))
	defer server.Close()
	r.enqueue("partner", 1, time.Hour)
	r.work(func(ctx context.Context, _ delivery.Delivery, _ delivery.Endpoint) (delivery.Outcome, error) {
		response, err := delivery.NewClient(nil, nil, time.Minute).Do(contract.Must(http.NewRequestWithContext(ctx, http.MethodPost, server.URL, nil))(t))
		if err == nil {
			err = response.Body.Close()
		}
		return delivery.Outcome{State: delivery.Delivered}, err
	})
	assert.Equal(t, "its address is not public", r.await("partner", delivery.Failed, 1)[0].Reason)
}

func TestResealingLetsTheOldKeyRetire(t *testing.T) {
	r := newRig(t)
	r.enqueue("partner", 0, time.Hour)
	under := func(keys secrets.Secrets) *delivery.Service {
		r.deps.Vault = vault.New(keys.DataKeys(), r.deps.Now)
		return delivery.New(r.deps)
	}
	rotated := r.keys.Rotate(r.deps.Now())
	assert.False(t, contract.Must(under(rotated).Sealed(t.Context()))(t))
	require.NoError(t, under(rotated).Reseal(t.Context(), func(int) {}))
	assert.True(t, contract.Must(under(rotated).Sealed(t.Context()))(t))
	endpoint := contract.Must(r.EndpointsOf(t.Context(), "partner"))(t)[0]
	assert.Equal(t, "address", contract.Must(delivery.Open[string](under(rotated.Retire()), endpoint))(t))
}
