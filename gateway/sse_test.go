package gateway_test

import (
	"bufio"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const complete = "event: complete\ndata:\n\n"

func next(response string) string { return "event: next\ndata: " + response + "\n\n" }

type eventStream struct {
	t      *testing.T
	header http.Header
	body   io.Closer
	lines  *bufio.Reader
}

// listen returns once the headers have come.
func (s *shop) listen(query string, headers ...string) eventStream {
	return s.open(requestBody(query, ""), headers...)
}

func (s *shop) open(request string, headers ...string) eventStream {
	response := s.send(http.MethodPost, "/", request, append(headers, "Accept", "text/event-stream")...)
	s.t.Cleanup(func() { _ = response.Body.Close() })
	require.Equal(s.t, http.StatusOK, response.StatusCode)
	return eventStream{s.t, response.Header, response.Body, bufio.NewReader(response.Body)}
}

// event returns the next event, or "" at the end of the stream.
func (e eventStream) event() string {
	var event string
	for !strings.HasSuffix(event, "\n\n") {
		line, err := e.lines.ReadString('\n')
		if errors.Is(err, io.EOF) {
			break
		}
		require.NoError(e.t, err)
		if event += line; line == "\n" && !strings.HasPrefix(event, "event:") {
			event = "" // It opened the stream, or kept it alive.
		}
	}
	return event
}

func TestEventStreamSubscription(t *testing.T) {
	s := newShop(t)
	stream := s.listen(newReviews)
	assert.Equal(t, "text/event-stream; charset=utf-8", stream.header.Get("Content-Type"))
	assert.Equal(t, "no", stream.header.Get("X-Accel-Buffering"))
	s.events <- s.entities["r1"]
	assert.Equal(t, next(bright), stream.event())
	s.events <- s.entities["r3"]
	assert.Equal(t, next(solid), stream.event())
	s.events <- nil
	assert.Equal(t, complete, stream.event())
	assert.Empty(t, stream.event())
}

func TestEventStreamOfOneResponse(t *testing.T) {
	s := newShop(t)
	stream := s.listen(`{ me { name } }`)
	assert.Equal(t, next(`{"data":{"me":{"name":"Ada"}}}`), stream.event())
	assert.Equal(t, complete, stream.event())

	stream = s.listen(`subscription { nothing }`)
	assert.Contains(t, stream.event(), "GRAPHQL_VALIDATION_FAILED")
	assert.Equal(t, complete, stream.event())
}

func TestEventStreamRefusedBySubgraphIsFinal(t *testing.T) {
	s := newShop(t)
	stream := s.listen(newReviews)
	s.events <- "{\n\"errors\":" + signIn + "\n}"
	assert.Equal(t, next(`{"errors":`+signIn+`}`), stream.event())
	assert.Equal(t, complete, stream.event())
}

func TestBrokenEventStreamDoesNotComplete(t *testing.T) {
	s := newShop(t)
	stream := s.listen(newReviews)
	s.events <- errors.New("connection reset")
	assert.Equal(t, next(`{"errors":`+brokenOff+`}`), stream.event())
	assert.Empty(t, stream.event())
}

func TestLeavingEndsTheSubscription(t *testing.T) {
	s := newShop(t)
	stream := s.listen(newReviews)
	subscription := <-s.streams
	require.NoError(t, stream.body.Close())
	<-subscription.Done()
}

func TestCloseEndsEventStreams(t *testing.T) {
	s := newShop(t)
	stream := s.listen(newReviews)
	s.gateway.Close()
	assert.Empty(t, stream.event())
	assert.Equal(t, http.StatusServiceUnavailable, s.call(http.MethodPost, "/", requestBody(newReviews, ""), "Accept", "text/event-stream").status)
}
