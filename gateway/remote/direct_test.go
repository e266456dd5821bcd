package remote

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/gateway/internal/wire"
)

// serve returns a client of a handler, and the count of the connections that it has opened.
func serve(t *testing.T, header http.Header, handler http.HandlerFunc) (*Subgraph, *httptest.Server, *atomic.Int32) {
	var opened atomic.Int32
	server := httptest.NewUnstartedServer(handler)
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			opened.Add(1)
		}
	}
	server.Start()
	t.Cleanup(server.Close)
	subgraph := New(server.URL+"/a%20b?c=d", func(context.Context) http.Header { return header })
	t.Cleanup(subgraph.CloseIdleConnections)
	return subgraph, server, &opened
}

func echo(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	_, _ = w.Write(body)
}

func ask(t *testing.T, subgraph *Subgraph, query string) {
	t.Helper()
	sent := wire.Request{Query: query, OperationName: "A", Variables: []byte(`{"a":1}`)}
	body, err := subgraph.Execute(t.Context(), sent)
	require.NoError(t, err)
	var got wire.Request
	require.NoError(t, json.Unmarshal(body, &got))
	assert.Equal(t, sent, got)
}

func TestRequestsOfAnySizeArriveAlikeAndShareConnections(t *testing.T) {
	header := http.Header{"Tenant": {"a", "b"}, "Content-Length": {"1"}, "Accept": {"text/html"}, "Host": {"elsewhere"}}
	subgraph, _, opened := serve(t, header, func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "/a%20b?c=d", r.RequestURI)
		assert.Equal(t, []string{"a", "b"}, r.Header["Tenant"])
		assert.Equal(t, []string{"application/json"}, r.Header["Accept"])
		w.WriteHeader(http.StatusEarlyHints)
		echo(w, r)
	})
	for _, repeats := range []int{1, 1000, 1, 1000} {
		ask(t, subgraph, strings.Repeat("{ \"é\\\n }", repeats))
	}
	assert.EqualValues(t, 1, opened.Load())
	ask(t, subgraph, strings.Repeat("a", 1<<20))
}

func TestAConnectionThatTheSubgraphHasClosedIsNotUsed(t *testing.T) {
	subgraph, server, opened := serve(t, nil, echo)
	ask(t, subgraph, "{ a }")
	server.CloseClientConnections()
	require.Eventually(t, func() bool { return subgraph.direct == nil || !silent(subgraph.direct.idle[0].Conn) }, time.Minute, time.Millisecond)
	ask(t, subgraph, "{ b }")
	assert.EqualValues(t, 2, opened.Load())
}

func TestAnAnswerNeverGoesToTheNextCaller(t *testing.T) {
	ctx, leave := context.WithCancel(t.Context())
	subgraph, _, _ := serve(t, nil, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch {
		case strings.Contains(string(body), "late"):
			leave()
			<-r.Context().Done()
		case strings.Contains(string(body), "twice"):
			conn, _, _ := http.NewResponseController(w).Hijack()
			t.Cleanup(func() { _ = conn.Close() })
			_, _ = io.WriteString(conn, strings.Repeat("HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}", 2))
			return
		}
		_, _ = w.Write(body)
	})
	_, err := subgraph.Execute(ctx, wire.Request{Query: "late"})
	require.ErrorIs(t, err, context.Canceled)
	ask(t, subgraph, "{ a }")

	_, err = subgraph.Execute(t.Context(), wire.Request{Query: "twice"})
	require.NoError(t, err)
	ask(t, subgraph, "{ b }")
}

func TestARequestThatIsCutOffFailsAndIsNotSentAgain(t *testing.T) {
	for _, partial := range []string{"", "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n{}", "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n"} {
		var calls atomic.Int32
		subgraph, _, _ := serve(t, nil, func(w http.ResponseWriter, r *http.Request) {
			if calls.Add(1) == 1 {
				echo(w, r)
				return
			}
			conn, _, _ := http.NewResponseController(w).Hijack()
			_, _ = io.WriteString(conn, partial)
			_ = conn.Close()
		})
		ask(t, subgraph, "{ a }")
		_, err := subgraph.Execute(t.Context(), wire.Request{Query: "mutation { a }"})
		require.Error(t, err)
		assert.EqualValues(t, 2, calls.Load())
	}
}
