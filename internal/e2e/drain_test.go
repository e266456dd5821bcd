package e2e

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"tidings/internal/app"
	"tidings/internal/config"
	"tidings/internal/stacktest"
	"tidings/internal/testrig"
)

// Close codes after which graphql-ws clients connect again.
const (
	closeGoingAway     = 1001
	closeTryAgainLater = 1013
)

func TestANodeThatStopsSendsItsClientsElsewhere(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	reader := site.SignUp("reader")
	cursor := reader.LiveCursor()
	socket, source := reader.Listen(cursor, feedEvent), listenOverSSE(t, site, reader, cursor)
	reader.Post("seen")
	cursor = socket.Next().Get("cursor").Str
	source.next()

	// The drain lasts until the socket, which is not being read, agrees to close.
	var stopping sync.WaitGroup
	stopping.Go(site.Stop)
	source.waitForEnd()
	fresh := reader.With("Connection", "close")
	ready := fresh.Fetch(http.MethodGet, "/readyz?exclude=draining", nil)
	refused := fresh.With("Accept", "text/event-stream").Try(`subscription { homeFeedEvents { kind } }`)
	assert.Equal(t, http.StatusServiceUnavailable, ready.Status)
	assert.JSONEq(t, `{"ready": false, "down": ["draining"]}`, string(ready.Body))
	assert.Equal(t, http.StatusServiceUnavailable, refused.Status)
	missed := "ADDED " + fresh.Post("plain requests are still served")
	assert.Equal(t, closeGoingAway, socket.Closed())
	stopping.Wait()

	site.Restart()
	assert.Equal(t, missed, told(reader.Listen(cursor, feedEvent).Next()))
	assert.Equal(t, missed, told(source.reopen(site.Endpoint).next()))
}

// startGateway runs a gateway alone, in front of a site that serves only subgraphs.
func startGateway(t *testing.T, site *testrig.Site) *testrig.Endpoint {
	t.Helper()
	listener, url, err := app.Listen("127.0.0.1:0", config.ServerTLS{})
	require.NoError(t, err)
	defaults, err := config.Parse()
	require.NoError(t, err)
	cfg := config.Router{Supergraph: filepath.Join(stacktest.Root(), "graph", "supergraph.graphqls"), Subgraphs: map[string]string{}, Routing: defaults.Routing}
	for _, name := range subgraphNames() {
		cfg.Subgraphs[name] = site.URL + "/subgraphs/" + name
	}
	ctx, stop := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	serving.Go(func() {
		assert.NoError(t, app.Route(ctx, cfg, app.Options{Log: slog.New(slog.NewTextHandler(t.Output(), nil)), Now: time.Now}, listener, url, io.Discard))
	})
	t.Cleanup(serving.Wait)
	t.Cleanup(stop)
	return testrig.EndpointAt(t, url)
}

func TestStreamsThroughTwoGatewaysOutliveTheirSubgraphs(t *testing.T) {
	t.Parallel()
	const roles = "--roles=users,social,media,feed,search,notifications,worker"
	site := testrig.Start(t)
	reader := site.SignUp("reader")
	photos := []string{reader.Upload(testrig.Photo(t, 16, 16)), reader.Upload(testrig.Photo(t, 16, 16))}
	site.Settle()
	site.Restart(roles)
	one, two := startGateway(t, site), startGateway(t, site)
	reader = reader.At(two)
	const selection = `cursor kind item { post { id media { best { mimeType } } } }`
	cursor := reader.LiveCursor()
	socket, source := reader.At(one).Listen(cursor, selection), subscribeOverSSE(t, one, reader, `homeFeedEvents(after: "`+cursor+`") { `+selection+` }`)
	expectPhoto := func(photo, mimeType string) {
		t.Helper()
		reader.Post("", vars{"mediaIds": []string{photo}})
		for _, event := range []gjson.Result{arrival(socket.Next), arrival(source.next)} {
			assert.Equal(t, mimeType, event.Get("item.post.media.0.best.mimeType").Str)
			cursor = event.Get("cursor").Str
		}
	}

	t.Log("setDevice on one gateway changes the streams of the other")
	expectPhoto(photos[0], "image/jpeg")
	reader.Do(setDevice, vars{"input": vars{"formats": []string{"WEBP"}}})
	expectPhoto(photos[1], "image/webp")

	t.Log("the subgraphs' node stops")
	site.Restart(roles)
	assert.Equal(t, closeTryAgainLater, socket.Closed())
	assert.Equal(t, "UNAVAILABLE", source.message().Get("errors.0.extensions.code").Str)
	source.waitForEnd()
	missed := "ADDED " + reader.Post("meanwhile")
	assert.Equal(t, missed, told(arrival(reader.Listen(cursor, selection).Next)))
	assert.Equal(t, missed, told(arrival(source.reopen(two).next)))
}
