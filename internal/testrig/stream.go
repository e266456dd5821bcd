package testrig

import (
	"context"
	"net/http"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// Stream is one subscription on a graphql-transport-ws socket of its own.
type Stream struct {
	t    testing.TB
	conn *websocket.Conn
}

// Subscribe starts a subscription. The client's headers go in the connection parameters.
func (c *Client) Subscribe(query string, vars ...Vars) *Stream {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	//nolint:bodyclose // The library owns the body.
	conn, _, err := websocket.Dial(ctx, c.endpoint.URL+"/graphql", &websocket.DialOptions{
		Subprotocols: []string{"graphql-transport-ws"}, HTTPClient: &http.Client{Transport: &c.endpoint.transport},
	})
	require.NoError(c.t, err)
	s := &Stream{t: c.t, conn: conn}
	c.t.Cleanup(s.Drop)

	parameters := Vars{}
	for name := range c.Header {
		parameters[name] = c.Header.Get(name)
	}
	require.NoError(c.t, wsjson.Write(ctx, conn, Vars{"type": "connection_init", "payload": parameters}))
	require.Equal(c.t, "connection_ack", s.Message().Get("type").Str)
	require.NoError(c.t, wsjson.Write(ctx, conn, Vars{"type": "subscribe", "id": "1", "payload": operation(query, vars)}))
	return s
}

// Listen subscribes to a selection of the home feed's events after a cursor.
func (c *Client) Listen(after, selection string) *Stream {
	c.t.Helper()
	return c.Subscribe(`subscription($after: String) { homeFeedEvents(after: $after) { `+selection+` } }`, Vars{"after": after})
}

func (s *Stream) read() (gjson.Result, error) {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	for {
		_, message, err := s.conn.Read(ctx)
		if parsed := gjson.ParseBytes(message); err != nil || parsed.Get("type").Str != "ping" {
			return parsed, err
		}
	}
}

// Message returns the next message of the protocol.
func (s *Stream) Message() gjson.Result {
	s.t.Helper()
	message, err := s.read()
	require.NoError(s.t, err)
	return message
}

// Next returns the root field of the next event, which must have no error.
func (s *Stream) Next() gjson.Result {
	s.t.Helper()
	message := s.Message()
	require.Equal(s.t, "next", message.Get("type").Str, message.Raw)
	require.Empty(s.t, message.Get("payload.errors").Raw)
	return message.Get("payload.data.*")
}

// Closed waits for the server to close the socket, and returns the code.
func (s *Stream) Closed() int {
	for {
		if _, err := s.read(); err != nil {
			return int(websocket.CloseStatus(err))
		}
	}
}

// Drop cuts the connection, as a bad link would.
func (s *Stream) Drop() { _ = s.conn.CloseNow() }

// End waits for the subscription to end, and returns how: "complete", "error" or "closed".
func (s *Stream) End() string {
	s.t.Helper()
	for {
		message, err := s.read()
		require.NotErrorIs(s.t, err, context.DeadlineExceeded)
		if err != nil {
			return "closed"
		}
		if kind := message.Get("type").Str; kind != "next" {
			return kind
		}
	}
}
