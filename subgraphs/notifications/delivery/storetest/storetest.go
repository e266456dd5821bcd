// Package storetest owns the contract that every store of endpoints and deliveries passes.
package storetest

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/subgraphs/notifications/delivery"
)

var start = time.UnixMilli(1_800_000_000_123).UTC()

// Run checks an empty store.
func Run(t *testing.T, store delivery.Store) {
	t.Run("endpoints", func(t *testing.T) { endpoints(t, store) })
	t.Run("deliveries", func(t *testing.T) { deliveries(t, store) })
}

func endpoints(t *testing.T, store delivery.Store) {
	ctx := t.Context()
	put := func(key string, holder, owner id.ID) delivery.Endpoint {
		e := delivery.Endpoint{Key: key, Channel: delivery.FCM, HolderID: holder, OwnerID: owner, Sealed: "old:" + key + string(holder), Since: start}
		assert.NoError(t, store.PutEndpoint(ctx, e))
		return e
	}
	of := func(owner id.ID) []delivery.Endpoint { return contract.Must(store.EndpointsOf(ctx, owner))(t) }

	a, b := put("a", "phone", "first"), put("b", "tablet", "first")
	assert.Equal(t, []delivery.Endpoint{a, b}, of("first"))
	assert.Equal(t, &a, contract.Must(store.Endpoint(ctx, "a"))(t))
	assert.Nil(t, contract.Must(store.Endpoint(ctx, "z"))(t))
	assert.Equal(t, []delivery.Endpoint{a}, contract.Must(store.Endpoints(ctx, delivery.FCM, "", 1))(t))
	assert.Equal(t, []delivery.Endpoint{b}, contract.Must(store.Endpoints(ctx, delivery.FCM, "a", 9))(t))
	assert.Empty(t, contract.Must(store.Endpoints(ctx, delivery.APNs, "", 9))(t))

	moved, replaced := put("a", "borrowed", "second"), put("c", "tablet", "first")
	require.NoError(t, store.RemoveEndpoint(ctx, a))
	require.NoError(t, store.Reseal(ctx, a, "new:lost"))
	assert.Equal(t, []delivery.Endpoint{moved}, of("second"), "what was read before a move changes nothing after it")
	assert.Equal(t, []delivery.Endpoint{replaced}, of("first"))

	require.NoError(t, store.Reseal(ctx, moved, "new:a"))
	assert.Equal(t, []delivery.Endpoint{replaced}, contract.Must(store.Stale(ctx, "new:", 9))(t))
	assert.Len(t, contract.Must(store.Stale(ctx, "old:", 9))(t), 1)
	require.NoError(t, store.RemoveEndpoint(ctx, replaced))
	require.NoError(t, store.Release(ctx, "borrowed"))
	assert.Empty(t, append(of("first"), of("second")...))

	var racing sync.WaitGroup
	for i := range 8 {
		racing.Go(func() { put(fmt.Sprint("race", i), "phone", "third") })
	}
	racing.Wait()
	assert.Len(t, of("third"), 1)
	require.NoError(t, store.Erase(ctx, "third"))
	assert.Empty(t, of("third"))
}

func deliveries(t *testing.T, store delivery.Store) {
	ctx := t.Context()
	made := func(second int, channel delivery.Channel, endpoint string, account id.ID) delivery.Delivery {
		at := start.Add(time.Duration(second) * time.Second)
		return delivery.Delivery{
			ID: delivery.IDOf(at), Channel: channel, Endpoint: endpoint, HolderID: id.ID(endpoint), AccountID: account,
			Topic: "topic", SubjectID: "subject", State: delivery.Pending, Due: at, ExpiresAt: at.Add(time.Hour),
		}
	}
	type list = []delivery.Delivery
	a, b, c := made(0, delivery.FCM, "x", "first"), made(1, delivery.FCM, "y", "first"), made(2, delivery.APNs, "y", "second")
	both, later := []delivery.Channel{delivery.APNs, delivery.FCM}, start.Add(time.Minute)
	find := func(filter delivery.Filter) list { return contract.Must(store.Deliveries(ctx, filter, 9))(t) }
	require.NoError(t, store.Add(ctx, list{c, a, b}))

	assert.Equal(t, list{a, b}, contract.Must(store.Due(ctx, b.Due, both, nil, 9))(t))
	assert.Equal(t, list{b}, contract.Must(store.Due(ctx, later, both, []string{"x"}, 1))(t))
	assert.Equal(t, list{c}, contract.Must(store.Due(ctx, later, both[:1], nil, 9))(t))
	assert.Empty(t, contract.Must(store.Due(ctx, later, nil, nil, 9))(t))
	assert.Equal(t, []delivery.Backlog{{Channel: delivery.APNs, Waiting: 1, Oldest: c.Due}, {Channel: delivery.FCM, Waiting: 2, Oldest: start}},
		contract.Must(store.Backlog(ctx))(t))

	done := a
	done.State, done.StatusCode, done.Reason, done.Attempts, done.Due = delivery.Failed, 400, "why", 3, later
	var racing sync.WaitGroup
	var winners atomic.Int32
	for range 8 {
		racing.Go(func() {
			if saved, err := store.Save(ctx, done); assert.NoError(t, err) && saved {
				winners.Add(1)
			}
		})
	}
	racing.Wait()
	assert.EqualValues(t, 1, winners.Load())
	done.Version++
	require.NoError(t, store.Add(ctx, list{a}))
	assert.Equal(t, list{b, c}, contract.Must(store.Due(ctx, later, both, nil, 9))(t), "adding it again changes nothing")

	assert.Equal(t, list{b, done}, find(delivery.Filter{AccountID: "first"}))
	assert.Equal(t, list{b}, find(delivery.Filter{AccountID: "first", State: delivery.Pending}))
	assert.Equal(t, list{b}, find(delivery.Filter{HolderID: "y", Before: c.ID}))
	assert.Equal(t, list{c}, find(delivery.Filter{ID: c.ID, HolderID: "y"}))
	assert.Empty(t, find(delivery.Filter{ID: c.ID, HolderID: "x"}))

	require.NoError(t, store.DeleteExpired(ctx, b.ExpiresAt))
	require.NoError(t, store.Erase(ctx, "second"))
	assert.Equal(t, list{b}, append(find(delivery.Filter{HolderID: "x"}), find(delivery.Filter{HolderID: "y"})...))
}
