package transport_test

import (
	"bufio"
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"
	"go.uber.org/goleak"

	"tidings/gateway/execute"
	"tidings/gateway/internal/wire"
	"tidings/gateway/transport"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	soon  = 50 * time.Millisecond
	never = time.Hour
)

// source is a subscription that is silent, or sends as fast as it is allowed.
type source struct {
	flood bool
	ended chan error
}

func (source) Writes() int                                  { return 0 }
func (source) Kind() ast.Operation                          { return ast.Subscription }
func (source) Execute(_ context.Context, dst []byte) []byte { return dst }

func (s source) Subscribe(ctx context.Context, emit func(execute.Event) error) (err error) {
	defer func() { s.ended <- err }()
	event := `"` + strings.Repeat("x", 64<<10) + `"`
	for s.flood {
		if err := emit(func(dst []byte) []byte { return append(dst, event...) }); err != nil {
			return err
		}
	}
	<-ctx.Done()
	return ctx.Err()
}

func newHandler(op transport.Operation, timing transport.Timing) *transport.Server {
	return transport.NewServer(transport.Config{
		Prepare: func(wire.Request) (transport.Operation, error) { return op, nil },
		Admit:   func(ctx context.Context, _ transport.Caller) (context.Context, error) { return ctx, nil },
		Sustain: func(ctx context.Context) context.Context { return ctx },
		Permit:  func(context.Context) error { return nil },
		Logger:  slog.New(slog.DiscardHandler),
		Timing:  timing,
	})
}

func serve(t *testing.T, timing transport.Timing, flood bool) (*httptest.Server, <-chan error) {
	op := source{flood, make(chan error, 1)}
	handler := newHandler(op, timing)
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	t.Cleanup(handler.Close)
	return server, op.ended
}

func dial(t *testing.T, server *httptest.Server, subprotocol string, messages ...string) *websocket.Conn {
	//nolint:bodyclose // Dial closes the body.
	conn, _, err := websocket.Dial(t.Context(), server.URL, &websocket.DialOptions{Subprotocols: []string{subprotocol}})
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.CloseNow() })
	for _, message := range messages {
		require.NoError(t, conn.Write(t.Context(), websocket.MessageText, []byte(message)))
	}
	return conn
}

func subscribeAndStopReading(t *testing.T, server *httptest.Server) {
	dial(t, server, wire.Subprotocol, `{"type":"connection_init"}`, `{"id":"a","type":"subscribe","payload":{"query":"q"}}`)
}

func get(t *testing.T, server *httptest.Server, accept string) *bufio.Reader {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL+"?query=q", nil)
	require.NoError(t, err)
	request.Header.Set("Accept", accept)
	request.Header.Set("Accept-Encoding", "identity")
	response, err := server.Client().Do(request)
	require.NoError(t, err)
	t.Cleanup(func() { _ = response.Body.Close() })
	return bufio.NewReader(response.Body)
}

func TestASocketMustInitialise(t *testing.T) {
	server, _ := serve(t, transport.Timing{Init: soon, Write: never, KeepAlive: never}, false)
	_, _, err := dial(t, server, wire.Subprotocol).Read(t.Context())
	assert.EqualValues(t, 4408, websocket.CloseStatus(err))
}

func TestTheOlderSubprotocolIsRefused(t *testing.T) {
	server, _ := serve(t, transport.Timing{Init: never, Write: never, KeepAlive: never}, false)
	_, _, err := dial(t, server, "graphql-ws").Read(t.Context())
	assert.EqualValues(t, 4406, websocket.CloseStatus(err))
}

func TestASocketThatAnswersNoPingIsDropped(t *testing.T) {
	server, ended := serve(t, transport.Timing{Init: never, Write: 10 * soon, KeepAlive: soon}, false)
	subscribeAndStopReading(t, server)
	assert.ErrorIs(t, <-ended, context.Canceled)
}

func TestSlowReadersAreDropped(t *testing.T) {
	server, ended := serve(t, transport.Timing{Init: never, Write: 10 * soon, KeepAlive: never}, true)
	subscribeAndStopReading(t, server)
	get(t, server, "text/event-stream")
	assert.Error(t, <-ended)
	assert.Error(t, <-ended)
}

func TestAnIdleEventStreamIsKeptAlive(t *testing.T) {
	server, _ := serve(t, transport.Timing{Init: never, Write: never, KeepAlive: soon}, false)
	lines := get(t, server, "text/event-stream")
	opening, err := lines.ReadString('\n')
	require.NoError(t, err)
	assert.Regexp(t, `^retry: [12]\d{3}\n$`, opening)
	for _, want := range []string{"\n", ":\n", "\n", ":\n", "\n", ":\n"} {
		line, err := lines.ReadString('\n')
		require.NoError(t, err)
		assert.Equal(t, want, line)
	}
}

// bulky is a query whose response is more than a connection's buffers take.
type bulky struct{ source }

func (bulky) Kind() ast.Operation { return ast.Query }

func (bulky) Execute(_ context.Context, dst []byte) []byte {
	return append(dst, make([]byte, 32<<20)...)
}

func TestSlowReadersOfAQueryAreDropped(t *testing.T) {
	handler, ended := newHandler(bulky{}, transport.Timing{Init: never, Write: soon, KeepAlive: never}), make(chan struct{}, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handler.ServeHTTP(w, r)
		ended <- struct{}{}
	}))
	t.Cleanup(server.Close)
	for _, accept := range []string{"application/json", "multipart/mixed"} {
		body := get(t, server, accept)
		<-ended
		_, err := io.Copy(io.Discard, body)
		assert.ErrorIs(t, err, io.ErrUnexpectedEOF, accept)
	}
}
