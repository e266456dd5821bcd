package gateway_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/gateway"
)

const (
	newReviews = `subscription { reviewAdded { body product { name } } }`
	bright     = `{"data":{"reviewAdded":{"body":"Bright","product":{"name":"Lamp"}}}}`
	solid      = `{"data":{"reviewAdded":{"body":"Solid","product":{"name":"Desk"}}}}`
	signIn     = `[{"message":"Sign in.","path":["reviewAdded"],"extensions":{"code":"UNAUTHENTICATED"}}]`
	brokenOff  = `[{"message":"The reviews service is unavailable.","path":["reviewAdded"],"extensions":{"code":"UNAVAILABLE"}}]`
)

type socket struct {
	t    *testing.T
	conn *websocket.Conn
}

func (s *shop) dial() socket {
	//nolint:bodyclose // Dial closes the body.
	conn, _, err := websocket.Dial(s.t.Context(), s.server.URL, &websocket.DialOptions{
		Subprotocols: []string{"graphql-transport-ws"},
		HTTPHeader:   http.Header{"Origin": {"https://app.example.org"}, "Save-Data": {"on"}},
	})
	require.NoError(s.t, err)
	s.t.Cleanup(func() { _ = conn.CloseNow() })
	return socket{s.t, conn}
}

func (s *shop) connect(payload string) socket {
	k := s.dial()
	k.write(`{"type":"connection_init","payload":` + payload + `}`)
	k.expect(`{"type":"connection_ack"}`)
	return k
}

func (k socket) write(message string) {
	require.NoError(k.t, k.conn.Write(k.t.Context(), websocket.MessageText, []byte(message)))
}

func subscribeMessage(id, query string) string {
	return fmt.Sprintf(`{"id":%q,"type":"subscribe","payload":%s}`, id, requestBody(query, ""))
}

func (k socket) subscribe(id, query string) { k.write(subscribeMessage(id, query)) }

func (k socket) read() string {
	_, message, err := k.conn.Read(k.t.Context())
	require.NoError(k.t, err)
	return string(message)
}

func (k socket) expect(message string) {
	k.t.Helper()
	assert.JSONEq(k.t, message, k.read())
}

func (k socket) closed() websocket.CloseError {
	_, message, err := k.conn.Read(k.t.Context())
	var closed websocket.CloseError
	require.ErrorAs(k.t, err, &closed, "got %s", message)
	return closed
}

func TestSocketSubscription(t *testing.T) {
	s := newShop(t)
	k := s.connect("null")
	k.subscribe("a", newReviews)
	s.events <- s.entities["r1"]
	k.expect(`{"id":"a","type":"next","payload":` + bright + `}`)

	k.subscribe("b", `mutation { rename(id: "p1", name: "Light") { rating } }`)
	k.expect(`{"id":"b","type":"next","payload":{"data":{"rename":{"rating":3}}}}`)
	k.expect(`{"id":"b","type":"complete"}`)
	k.subscribe("b", `{ nothing }`)
	assert.Regexp(t, `^{"id":"b","type":"error","payload":\[.*GRAPHQL_VALIDATION_FAILED`, k.read())
	k.write(`{"type":"ping"}`)
	k.expect(`{"type":"pong"}`)

	s.events <- s.entities["r3"]
	k.expect(`{"id":"a","type":"next","payload":` + solid + `}`)
	s.events <- nil
	k.expect(`{"id":"a","type":"complete"}`)
}

func TestSocketClientEndsSubscriptions(t *testing.T) {
	s := newShop(t)
	k := s.connect("{}")
	k.subscribe("a", newReviews)
	stream := <-s.streams
	k.write(`{"id":"a","type":"complete"}`)
	<-stream.Done()

	k.subscribe("a", newReviews)
	stream = <-s.streams
	k.write(`{"type":"ping"}`)
	k.expect(`{"type":"pong"}`)
	require.NoError(t, k.conn.CloseNow())
	<-stream.Done()
}

func TestSocketSubscriptionFails(t *testing.T) {
	s := newShop(t)
	k := s.connect("{}")
	k.subscribe("a", newReviews)
	s.events <- `{"data":null,"errors":` + signIn + `}`
	k.expect(`{"id":"a","type":"error","payload":` + signIn + `}`)

	k.subscribe("a", newReviews)
	s.events <- errors.New("read 10.0.0.7: connection reset")
	k.expect(`{"id":"a","type":"error","payload":` + brokenOff + `}`)
}

func TestAFailedEventDoesNotEndTheStream(t *testing.T) {
	s := newShop(t)
	k := s.connect("{}")
	k.subscribe("a", newReviews)
	s.events <- s.entities["r1"]
	k.read()
	s.events <- object{"body": errors.New("smudged")}
	assert.Contains(t, k.read(), `"type":"next","payload":{"data":null,"errors":[{"message":"smudged"`)
	s.events <- s.entities["r3"]
	k.expect(`{"id":"a","type":"next","payload":` + solid + `}`)
}

func TestSocketProtocolViolations(t *testing.T) {
	const hello = `{"type":"connection_init"}`
	for name, c := range map[string]struct {
		messages []string
		code     websocket.StatusCode
	}{
		"subscribe before init": {[]string{subscribeMessage("a", newReviews)}, 4401},
		"init with a list":      {[]string{`{"type":"connection_init","payload":[]}`}, 4400},
		"init twice":            {[]string{hello, hello}, 4429},
		"not JSON":              {[]string{hello, `hello`}, 4400},
		"unknown type":          {[]string{hello, `{"id":"a","type":"start"}`}, 4400},
		"no id":                 {[]string{hello, subscribeMessage("", newReviews)}, 4400},
		"no payload":            {[]string{hello, `{"id":"a","type":"subscribe"}`}, 4400},
		"duplicate id":          {[]string{hello, subscribeMessage(strings.Repeat("é", 99), newReviews), subscribeMessage(strings.Repeat("é", 99), newReviews)}, 4409},
		"over 1 MB":             {[]string{hello, strings.Repeat(" ", 1<<20+1)}, websocket.StatusMessageTooBig},
	} {
		t.Run(name, func(t *testing.T) {
			k := newShop(t).dial()
			for _, message := range c.messages {
				if k.write(message); message == hello && len(c.messages) > 0 {
					k.expect(`{"type":"connection_ack"}`)
					c.messages = nil
				}
			}
			assert.Equal(t, c.code, k.closed().Code)
		})
	}
}

func TestSocketOperationsAreCapped(t *testing.T) {
	k := newShop(t).connect("{}")
	for i := range 101 {
		k.subscribe(fmt.Sprint(i), newReviews)
	}
	assert.Regexp(t, `^{"id":"100","type":"error".*LIMIT_EXCEEDED`, k.read())
}

func TestCloseEndsSockets(t *testing.T) {
	s := newShop(t)
	k := s.connect("{}")
	k.subscribe("a", newReviews)
	stream := <-s.streams
	done := make(chan error)
	go func() {
		s.gateway.Close()
		done <- stream.Err()
	}()
	assert.Equal(t, websocket.StatusGoingAway, k.closed().Code)
	assert.ErrorIs(t, <-done, context.Canceled)
}

func TestSocketCaller(t *testing.T) {
	callers := make(chan gateway.Caller, 1)
	s := newShop(t, func(c *gateway.Config) {
		c.Admit = func(ctx context.Context, caller gateway.Caller) (context.Context, error) {
			callers <- caller
			return ctx, nil
		}
	})
	const payload = `{"authorization":"Bearer a","width":360,"X-Forwarded-For":"192.0.2.1","headers":{"ect":"2g"}}`
	s.connect(payload)
	caller := <-callers
	assert.Equal(t, "Bearer a", caller.Header.Get("Authorization"))
	assert.Equal(t, "2g", caller.Header.Get("ECT"))
	assert.Equal(t, "on", caller.Header.Get("Save-Data"))
	assert.Empty(t, caller.Header.Get("X-Forwarded-For"))
	assert.Contains(t, caller.RemoteAddr, "127.0.0.1:")
	assert.JSONEq(t, payload, string(caller.Init))
}
