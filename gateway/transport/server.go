// Package transport owns the protocols that clients speak: GraphQL over HTTP,
// graphql-transport-ws and graphql-sse. All three admit callers and prepare
// operations in the same way, so no rule can be dodged by changing protocol.
package transport

import (
	"context"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"time"

	"tidings/gateway/execute"
	"tidings/gateway/internal/wire"
)

const (
	maxRequestBytes = 1 << 20
	maxPooledBytes  = 256 << 10
)

// Config is what a Server needs. Resolve, Charge, Hold, Frugal and Refused may be nil.
type Config struct {
	// The errors of Resolve and Prepare are shown to the client if they are wire.Errors.
	Resolve func(context.Context, Document) (Document, error)
	Prepare func(wire.Request) (Operation, error)
	Admit   func(context.Context, Caller) (context.Context, error)
	Hold    func(context.Context) error
	Sustain func(context.Context) context.Context
	Permit  func(context.Context) error
	Charge  func(context.Context, Operation, Document, http.Header) error
	Logger  *slog.Logger
	Timing  Timing
	Frugal  func(context.Context) bool
	Refused func(context.Context, wire.Errors)
	// DetachSockets has a socket outlive its request.
	DetachSockets bool
}

// Timing has the deadlines that rid the server of slow and vanished clients.
type Timing struct {
	// Init is how long a socket may take to send connection_init.
	Init time.Duration
	// Write is how long a client may take to accept a message or answer a ping.
	Write time.Duration
	// KeepAlive is the time between pings, or between comments on an SSE stream.
	KeepAlive time.Duration
	// FrugalKeepAlive is that time for a caller whom Config.Frugal picks.
	FrugalKeepAlive time.Duration
}

// Server serves GraphQL on whatever path it is mounted at.
type Server struct {
	config  Config
	buffers sync.Pool
	codings []*coding

	mu       sync.Mutex // orders the start of a stream against Close
	closing  context.Context
	shutDown context.CancelFunc
	streams  sync.WaitGroup
	open     [streamKinds]int
	spread   time.Duration // over which streams end; set before closing is cancelled
}

// NewServer returns a Server, which must be closed.
func NewServer(config Config) *Server {
	s := &Server{config: config, buffers: sync.Pool{New: func() any { return new([]byte) }}, codings: newCodings()}
	s.closing, s.shutDown = context.WithCancel(context.Background())
	return s
}

// ServeHTTP picks the protocol.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
		s.serveSocket(w, r)
	} else {
		s.serveRequest(w, r)
	}
}

// send builds a message in a pooled buffer, which it holds only while it
// writes, so that an idle stream holds none.
func (s *Server) send(prefix string, body execute.Event, suffix string, write func([]byte) error) error {
	buffer, _ := s.buffers.Get().(*[]byte)
	*buffer = append(body(append((*buffer)[:0], prefix...)), suffix...)
	err := write(*buffer)
	if cap(*buffer) <= maxPooledBytes {
		s.buffers.Put(buffer)
	}
	return err
}
