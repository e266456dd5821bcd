package gateway_test

import (
	"context"
	"iter"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/gateway"
)

// silent is a subgraph whose subscriptions have no events.
type silent struct{ gateway.Subgraph }

func (silent) Subscribe(ctx context.Context, _ gateway.Request) iter.Seq2[[]byte, error] {
	return func(func([]byte, error) bool) { <-ctx.Done() }
}

func silentGateway(t *testing.T, config gateway.Config) *gateway.Gateway {
	config.Supergraph, config.Subgraphs = supergraphSDL(t), map[string]gateway.Subgraph{"reviews": silent{}}
	gw, err := gateway.New(config)
	require.NoError(t, err)
	return gw
}

func eventsRequest() *http.Request {
	r := httptest.NewRequest(http.MethodGet, "/?query=subscription{reviewAdded{body}}", nil)
	r.Header.Set("Accept", "text/event-stream")
	return r
}

func TestCloseSpreadsTheEndsOfStreams(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const streams = 1000
		gw, start := silentGateway(t, gateway.Config{}), time.Now()
		var ended [4]atomic.Int32 // in each half second
		var serving sync.WaitGroup
		for range streams {
			serving.Go(func() {
				gw.ServeHTTP(httptest.NewRecorder(), eventsRequest())
				ended[min(3, time.Since(start)/(time.Second/2))].Add(1)
			})
		}
		synctest.Wait()

		gw.Close()

		serving.Wait()
		assert.Less(t, time.Since(start), 2100*time.Millisecond)
		for i := range ended {
			assert.InDelta(t, streams/4, ended[i].Load(), streams/10)
		}
	})
}

func TestCloseLetsASocketsMutationBeAnswered(t *testing.T) {
	s := newShop(t)
	began, release := make(chan struct{}), make(chan struct{})
	s.intercept = func(string) ([]byte, error) {
		close(began)
		<-release
		return nil, nil
	}
	k, idle := s.connect("null"), s.connect("null")
	k.subscribe("a", `mutation { rename(id: "p1", name: "Light") { name } }`)
	<-began

	go s.gateway.Close()
	assert.Equal(t, websocket.StatusGoingAway, idle.closed().Code)
	time.AfterFunc(50*time.Millisecond, func() { close(release) }) // Past the turn of every socket.

	k.expect(`{"id":"a","type":"next","payload":{"data":{"rename":{"name":"Light"}}}}`)
	k.expect(`{"id":"a","type":"complete"}`)
	assert.Equal(t, websocket.StatusGoingAway, k.closed().Code)
}
