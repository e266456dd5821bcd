package e2e

import (
	"bufio"
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"tidings/internal/testrig"
)

// eventSource is a subscription over server-sent events.
type eventSource struct {
	t      *testing.T
	client *testrig.Client
	field  string
	lines  *bufio.Scanner
	lastID string
}

func listenOverSSE(t *testing.T, site *testrig.Site, c *testrig.Client, after string) *eventSource {
	t.Helper()
	return subscribeOverSSE(t, site.Endpoint, c, `homeFeedEvents(after: "`+after+`") { `+feedEvent+` }`)
}

func subscribeOverSSE(t *testing.T, at *testrig.Endpoint, c *testrig.Client, field string) *eventSource {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), testrig.Patience)
	t.Cleanup(cancel)
	query := url.Values{"query": {`subscription { ` + field + ` }`}}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, at.URL+"/graphql?"+query.Encode(), nil)
	require.NoError(t, err)
	request.Header = c.With("Accept", cmp.Or(c.Header.Get("Accept"), "text/event-stream")).Header
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	t.Cleanup(func() { _ = response.Body.Close() })
	require.Equal(t, http.StatusOK, response.StatusCode)
	return &eventSource{t: t, client: c, field: field, lines: bufio.NewScanner(response.Body)}
}

// reopen makes the same request again, as a browser would.
func (s *eventSource) reopen(at *testrig.Endpoint) *eventSource {
	s.t.Helper()
	return subscribeOverSSE(s.t, at, s.client.With("Last-Event-ID", s.lastID), s.field)
}

// message returns the next response.
func (s *eventSource) message() (response gjson.Result) {
	s.t.Helper()
	for {
		require.True(s.t, s.lines.Scan(), "the stream ended: %v", s.lines.Err())
		switch name, value, _ := strings.Cut(s.lines.Text(), ": "); {
		case name == "data":
			response = gjson.Parse(value)
		case name == "id":
			s.lastID = value
		case name == "" && response.Exists():
			return response
		}
	}
}

func (s *eventSource) next() gjson.Result {
	s.t.Helper()
	return s.message().Get("data.*")
}

// waitForEnd expects a stream to end with no more events, in a way that its client retries.
func (s *eventSource) waitForEnd() {
	s.t.Helper()
	for s.lines.Scan() {
		require.NotContains(s.t, s.lines.Text(), "event:")
	}
	require.NotErrorIs(s.t, s.lines.Err(), context.DeadlineExceeded)
}

func TestAStreamOverSSEIsLiveAndResumes(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	reader := site.SignUp("reader")
	live := listenOverSSE(t, site, reader, reader.LiveCursor()) // Returns once the headers are flushed.

	first := reader.Post("first")
	event := live.next()
	assert.Equal(t, "ADDED "+first, told(event))
	second := reader.Post("second")

	resumed := listenOverSSE(t, site, reader, event.Get("cursor").Str)
	assert.Equal(t, "ADDED "+second, told(resumed.next()))
	assert.Equal(t, event.Get("cursor").Str, live.lastID)
	assert.Equal(t, "ADDED "+second, told(live.reopen(site.Endpoint).next()))

	live.lastID = "not a cursor"
	assert.Equal(t, "BAD_USER_INPUT", live.reopen(site.Endpoint).message().Get("errors.0.extensions.code").Str)
}
