package gateway_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/gateway"
)

const (
	productAndMe   = `{ product(id: "p1") { name } me { name } }`
	withoutAccount = `{"data":{"product":{"name":"Lamp"},"me":null},"errors":[
		{"message":"The accounts service is unavailable.","path":["me"],"extensions":{"code":"UNAVAILABLE"}}]}`
)

// faulty is a subgraph that runs a fault in place of each fetch, unless the fault returns nil.
type faulty struct {
	gateway.Subgraph
	fault func(context.Context) error
}

func (f faulty) Execute(ctx context.Context, r gateway.Request) ([]byte, error) {
	if err := f.fault(ctx); err != nil {
		return nil, err
	}
	return f.Subgraph.Execute(ctx, r)
}

func accountsWith(fault func(context.Context) error) func(*gateway.Config) {
	return func(config *gateway.Config) {
		config.Subgraphs["accounts"] = faulty{config.Subgraphs["accounts"], fault}
	}
}

func TestASilentSubgraphIsCutOffAtItsDeadline(t *testing.T) {
	s := newShop(t, accountsWith(func(ctx context.Context) error {
		<-ctx.Done()
		return ctx.Err()
	}), func(config *gateway.Config) {
		config.Timeout, config.Timeouts = time.Hour, map[string]time.Duration{"accounts": time.Millisecond}
	})
	assert.JSONEq(t, withoutAccount, s.ask(productAndMe))
}

func TestAFailingSubgraphIsLeftAloneUntilItRecovers(t *testing.T) {
	var calls atomic.Int32
	var mended atomic.Bool
	s := newShop(t, accountsWith(func(context.Context) error {
		if calls.Add(1); mended.Load() {
			return nil
		}
		return errors.New("connection refused")
	}))
	const requests = 50
	for range requests {
		require.JSONEq(t, withoutAccount, s.ask(productAndMe))
	}
	assert.Less(t, int(calls.Load()), requests/2)

	mended.Store(true)
	require.Eventually(t, func() bool { return s.ask(myName) == ada }, time.Minute, 50*time.Millisecond)
	assert.Equal(t, ada, s.ask(myName))
}

func TestErrorsAndImpatientClientsDoNotOpenTheBreaker(t *testing.T) {
	leave, left := make(chan context.CancelFunc, 1), make(chan struct{})
	s := newShop(t, accountsWith(func(ctx context.Context) error {
		select {
		case cancel := <-leave:
			cancel()
			<-ctx.Done()
			left <- struct{}{}
			return ctx.Err()
		default:
			return nil
		}
	}))
	for range 10 {
		ctx, cancel := context.WithCancel(t.Context())
		t.Cleanup(cancel)
		leave <- cancel
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.server.URL+"?query={me{id}}", nil)
		require.NoError(t, err)
		_, err = s.server.Client().Do(request) //nolint:bodyclose // There is no response.
		require.ErrorIs(t, err, context.Canceled)
		<-left
		assert.Contains(t, s.ask(`mutation { rename(id: "none", name: "x") { id } }`), "no such product")
	}
	assert.Equal(t, ada, s.ask(myName))
}

func TestReloadDropsNothing(t *testing.T) {
	s := newShop(t)
	first := supergraphSDL(t)
	second := strings.Replace(first, "nickname: String", "nickname: String @inaccessible", 1)
	require.NotEqual(t, first, second)
	k := s.connect("{}")
	k.subscribe("a", newReviews)
	<-s.streams

	var asking sync.WaitGroup
	asking.Go(func() {
		for range 100 {
			assert.Equal(t, ada, s.ask(myName))
		}
	})
	for range 10 {
		require.NoError(t, s.gateway.Reload(first))
		assert.NotContains(t, s.ask(`{ me { nickname } }`), "errors")
		require.NoError(t, s.gateway.Reload(second))
		assert.Contains(t, s.ask(`{ me { nickname } }`), "GRAPHQL_VALIDATION_FAILED")
	}
	asking.Wait()

	s.events <- s.entities["r1"]
	k.expect(`{"id":"a","type":"next","payload":` + bright + `}`)
	k.subscribe("b", `{ me { nickname } }`)
	assert.Contains(t, k.read(), "GRAPHQL_VALIDATION_FAILED", "an open socket's next operation meets the new schema")
}

func TestABrokenSupergraphLeavesTheOldOne(t *testing.T) {
	s := newShop(t, at("reviews", "http://127.0.0.1:1"))
	sdl := supergraphSDL(t)
	for _, broken := range []string{"", sdl[:len(sdl)/2], "type Query { me: String }", strings.Replace(sdl, "http://reviews.invalid", "reviews", 1)} {
		assert.Error(t, s.gateway.Reload(broken))
		assert.Equal(t, ada, s.ask(myName))
	}
}

func TestHoldCountsStreamsAndNotRequests(t *testing.T) {
	held := make(chan context.Context, 1)
	s := newShop(t, func(config *gateway.Config) {
		config.Hold = func(ctx context.Context) error {
			select {
			case held <- ctx:
				return nil
			default:
				return &gateway.Refusal{Status: http.StatusTooManyRequests, Code: "LIMIT_EXCEEDED", Message: "One at a time."}
			}
		}
	})
	k := s.connect("{}")
	assert.Equal(t, ada, s.ask(myName))
	assert.Equal(t, http.StatusTooManyRequests, s.call(http.MethodPost, "/", requestBody(newReviews, ""), "Accept", "text/event-stream").status)
	second := s.dial()
	second.write(`{"type":"connection_init"}`)
	assert.Equal(t, "One at a time.", second.closed().Reason)

	require.NoError(t, k.conn.CloseNow())
	<-(<-held).Done()
}
