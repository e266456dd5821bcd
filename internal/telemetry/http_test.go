package telemetry_test

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/config"
	"tidings/internal/telemetry"
)

func measuring(t testing.TB) *telemetry.Telemetry {
	measures, err := telemetry.New(config.Monitoring{AdminListen: "127.0.0.1:0"}, "test", slog.New(slog.DiscardHandler), time.Now)
	require.NoError(t, err)
	return measures
}

func scrape(measures *telemetry.Telemetry) string {
	response := httptest.NewRecorder()
	measures.Admin().ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	return response.Body.String()
}

func TestARequestKeepsOnlyAWellFormedIDFromAProxy(t *testing.T) {
	for _, c := range []struct {
		given         string
		trusted, kept bool
	}{
		{"6f1c2a9e-0b7d-4e55-9a43-d2c8f0e1b7aa", true, true},
		{strings.Repeat("a", 64), true, true},
		{"6f1c2a9e", false, false},
		{"", true, false},
		{strings.Repeat("a", 65), true, false},
		{`a" level=ERROR`, true, false},
		{"é", true, false},
	} {
		var lines strings.Builder
		log, routes, forwarded := telemetry.NewLogger(&lines, config.Logs{}).With("part", "test"), http.NewServeMux(), http.Header{}
		routes.HandleFunc("/", func(_ http.ResponseWriter, r *http.Request) {
			log.WarnContext(r.Context(), "trouble")
			telemetry.Forward(telemetry.Identified(r.Context()), forwarded)
		})
		request, response := httptest.NewRequest(http.MethodGet, "/", nil), httptest.NewRecorder()
		request.Header.Set("X-Request-Id", c.given)

		telemetry.Requests{Routes: routes, Log: log, Trusted: func(*http.Request) bool { return c.trusted }}.ServeHTTP(response, request)

		id := response.Header().Get("X-Request-Id")
		if c.kept {
			assert.Equal(t, c.given, id)
		} else {
			assert.Regexp(t, "^[0-9a-f]{16}$", id, c.given)
		}
		assert.Regexp(t, `^time=\S+ level=WARN msg=trouble part=test request_id=`+id+"\n$", lines.String())
		assert.Equal(t, http.Header{"X-Request-Id": {id}}, forwarded)
	}
}

func TestLabelsAreBounded(t *testing.T) {
	measures, routes := measuring(t), http.NewServeMux()
	routes.HandleFunc("/things/{id}/", func(http.ResponseWriter, *http.Request) {})
	handler := telemetry.Requests{Routes: routes, Log: slog.New(slog.DiscardHandler), Telemetry: measures}
	for _, method := range []string{http.MethodGet, http.MethodConnect, "madeup"} {
		for _, path := range []string{"/madeup", "/things/madeup", "/things/madeup/", "/things/../madeup"} {
			request := httptest.NewRequest(http.MethodGet, path, nil)
			request.Method = method
			handler.ServeHTTP(httptest.NewRecorder(), request)
		}
	}
	_, done := measures.Operation(t.Context(), "query", "madeup", []string{"__typename", "me"})
	done("madeup")
	measures.Refused(t.Context(), "madeup")

	metrics := scrape(measures)
	assert.NotContains(t, metrics, "madeup")
	assert.Contains(t, metrics, `tidings_http_requests_total{route="/things/{id}/",status="200"} 2`)
	assert.Contains(t, metrics, `tidings_operations_total{code="OTHER",field="me",kind="query"} 1`)
}

func TestAMeasuredResponseStillStreamsAndIsNotTimed(t *testing.T) {
	measures, routes, read := measuring(t), http.NewServeMux(), make(chan struct{})
	routes.HandleFunc("/events", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		assert.NoError(t, http.NewResponseController(w).SetWriteDeadline(time.Time{}))
		w.WriteHeader(http.StatusAccepted)
		w.(http.Flusher).Flush()
		<-read
	})
	server := httptest.NewServer(telemetry.Requests{Routes: routes, Log: slog.New(slog.DiscardHandler), Telemetry: measures})

	response, err := server.Client().Get(server.URL + "/events")
	close(read)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	server.Close()

	assert.Contains(t, scrape(measures), `tidings_http_requests_total{route="/events",status="202"} 1`)
	assert.NotContains(t, scrape(measures), "tidings_http_request_duration_seconds")
}

// BenchmarkRequest is the hooks of a query that makes 3 fetches and 6 calls to stores.
func BenchmarkRequest(b *testing.B) {
	log := slog.New(slog.DiscardHandler)
	collector := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer collector.Close()
	for name, settings := range map[string]config.Monitoring{
		"off": {}, "metrics": {AdminListen: "127.0.0.1:0"}, "traced": {TraceEndpoint: collector.URL, TraceSample: 1},
	} {
		b.Run(name, func(b *testing.B) {
			measures, err := telemetry.New(settings, "test", log, time.Now)
			require.NoError(b, err)
			defer measures.Close()
			routes, query := http.NewServeMux(), func(context.Context) {}
			if measures != nil {
				query = hooksOfAQuery(measures)
			}
			routes.HandleFunc("/", func(_ http.ResponseWriter, r *http.Request) { query(r.Context()) })
			handler := telemetry.Requests{Routes: routes, Log: log, Telemetry: measures, Trusted: func(*http.Request) bool { return false }}
			request, response := httptest.NewRequest(http.MethodGet, "/", nil), httptest.NewRecorder()
			b.ReportAllocs()
			for b.Loop() {
				handler.ServeHTTP(response, request)
			}
		})
	}
}

func hooksOfAQuery(measures *telemetry.Telemetry) func(context.Context) {
	store := measures.Store("feed.db")
	return func(ctx context.Context) {
		ctx, done := measures.Operation(ctx, "query", "Home", []string{"homeFeed"})
		for range 3 {
			ctx, fetched := measures.Fetch(ctx, "feed")
			measures.Cache("pst", 20, 0, 0)
			store(ctx, "read", "SELECT 1")(nil)
			store(ctx, "read", "SELECT 1")(nil)
			fetched(nil)
		}
		done("")
	}
}
