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

// eventSource is a subscription to the home feed over server-sent events.
type eventSource struct {
	t     *testing.T
	lines *bufio.Scanner
}

func listenOverSSE(t *testing.T, site *testrig.Site, c *testrig.Client, after string) *eventSource {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), testrig.Patience)
	t.Cleanup(cancel)
	query := url.Values{"query": {`subscription { homeFeedEvents(after: "` + after + `") { ` + feedEvent + ` } }`}}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, site.URL+"/graphql?"+query.Encode(), nil)
	require.NoError(t, err)
	request.Header = c.With("Accept", cmp.Or(c.Header.Get("Accept"), "text/event-stream")).Header
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	t.Cleanup(func() { _ = response.Body.Close() })
	require.Equal(t, http.StatusOK, response.StatusCode)
	return &eventSource{t: t, lines: bufio.NewScanner(response.Body)}
}

func (s *eventSource) next() gjson.Result {
	s.t.Helper()
	for {
		require.True(s.t, s.lines.Scan(), "the stream ended: %v", s.lines.Err())
		if data, found := strings.CutPrefix(s.lines.Text(), "data:"); found {
			return gjson.Get(data, "data.homeFeedEvents")
		}
	}
}

func (s *eventSource) waitForEnd() {
	s.t.Helper()
	for s.lines.Scan() {
		require.NotContains(s.t, s.lines.Text(), "homeFeedEvents")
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
}
