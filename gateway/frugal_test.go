package gateway_test

import (
	"context"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/gateway"
)

// comments counts the keep-alives of an event stream.
type comments struct {
	*httptest.ResponseRecorder
	count atomic.Int32
}

func (c *comments) Write(message []byte) (int, error) {
	if strings.HasPrefix(string(message), ":") {
		c.count.Add(1)
	}
	return len(message), nil
}

func TestKeepAlivesAreRareWhileTheCallerIsFrugal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var frugal atomic.Bool
		gw := silentGateway(t, gateway.Config{Frugal: func(context.Context) bool { return frugal.Load() }})
		defer gw.Close()
		w := &comments{ResponseRecorder: httptest.NewRecorder()}
		go gw.ServeHTTP(w, eventsRequest())
		time.Sleep(time.Second)

		for _, phase := range []struct {
			frugal bool
			want   int32
		}{{false, 12}, {true, 4}, {false, 12}} {
			frugal.Store(phase.frugal)
			time.Sleep(5 * time.Minute)
			assert.Equal(t, phase.want, w.count.Swap(0))
		}
	})
}

func TestSocketsAreCompressedAndKeepNoContext(t *testing.T) {
	s := newShop(t)
	s.entities["c1"]["name"] = strings.Repeat("Ada ", 500)
	//nolint:bodyclose // Dial closes the body.
	conn, response, err := websocket.Dial(t.Context(), s.server.URL, &websocket.DialOptions{
		Subprotocols: []string{"graphql-transport-ws"}, CompressionMode: websocket.CompressionContextTakeover,
	})
	require.NoError(t, err)
	defer func() { _ = conn.CloseNow() }()
	assert.Equal(t, "permessage-deflate; client_no_context_takeover; server_no_context_takeover", response.Header.Get("Sec-WebSocket-Extensions"))
	k := socket{t, conn}
	k.write(`{"type":"connection_init"}`)
	k.expect(`{"type":"connection_ack"}`)
	k.subscribe("a", `{ me { name } }`)
	assert.Contains(t, k.read(), s.entities["c1"]["name"])
}
