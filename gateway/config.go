package gateway

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"math"
	"net/http"
	"slices"
	"time"

	"tidings/gateway/mqtt"
	"tidings/gateway/transport"
)

// Config describes a Gateway. Only Supergraph is required.
type Config struct {
	// Supergraph is the composed SDL.
	Supergraph string
	// Subgraphs are by name. One that is not listed is reached over HTTP at the
	// supergraph's URL for it.
	Subgraphs map[string]Subgraph
	// Forward gives the headers sent to those unlisted subgraphs for the caller
	// in ctx. Nil forwards the caller's Authorization header.
	Forward func(ctx context.Context) http.Header
	// Timeout is how long a subgraph may take over one fetch: 30 s if unset.
	// Timeouts replaces it for the subgraphs that it names.
	Timeout  time.Duration
	Timeouts map[string]time.Duration

	// Admit runs once for each HTTP request and once for each socket, at
	// connection_init; ctx is cancelled when that ends. The context it returns
	// is the parent of the caller's operations. Cancelling it ends their streams
	// so that a client reconnects: a socket closes with 4403 and the cause's
	// message. Nil admits everyone.
	Admit func(ctx context.Context, caller Caller) (context.Context, error)
	// Hold runs when an admitted caller asks for a socket or an event stream,
	// and may refuse it. Its ctx ends when that closes. Nil allows any number.
	Hold func(ctx context.Context) error
	// Sustain runs when an admitted caller gets a socket or an event stream,
	// and may return a context that ends sooner, as when their login does.
	// Plain requests are spared its cost. Nil leaves the context as it is.
	Sustain func(ctx context.Context) context.Context
	// Frugal reports whether the caller's link is slow or metered, so that
	// keep-alives should be rare. It runs whenever one is due. Nil says no.
	Frugal func(ctx context.Context) bool
	// DetachSockets has ServeHTTP return as soon as a WebSocket is admitted, which frees most of an
	// idle one's memory. The request's context then cannot end the socket: Close does.
	DetachSockets bool
	// Sessions keeps MQTT clients' sessions. With nil, none outlasts its connection.
	Sessions mqtt.Sessions
	// Permit runs before each operation, on every transport, and once more for
	// each field of a mutation after its first. Nil permits all.
	Permit func(ctx context.Context) error
	// Charge runs once for each valid operation, just before it does. What it
	// puts in header goes out with an HTTP response, a refusal included.
	Charge func(ctx context.Context, usage Usage, header http.Header) error
	// MaxCost is the most that one operation may cost: 100,000 if unset.
	MaxCost int
	// Backlog is how many requests must stand waiting, for a processor, for Admit
	// or for one subgraph, before the excess is refused: 256 if unset. If it is
	// negative, none is.
	Backlog int

	// Approved returns the text of a persisted document that the caller may
	// run, or "". The id is the client's, or the hex SHA-256 of a text.
	Approved func(ctx context.Context, id string) (string, error)
	// ApprovedOnly reports whether the caller may run nothing else.
	ApprovedOnly func(ctx context.Context) bool

	// CacheLifetime caps the lifetimes that the schema's hints give to HTTP
	// caches. Unset, no response is kept without being revalidated.
	CacheLifetime time.Duration
	// Shareable reports whether the caller gets the same answers as anybody,
	// so that shared caches may keep them. Nil takes that to be so without an
	// Authorization header.
	Shareable func(ctx context.Context) bool

	// Logger gets the failures that clients are not shown. Nil is slog's default.
	Logger *slog.Logger
	// Observer is told of operations and fetches.
	Observer Observer
}

// Usage describes an operation that is about to run.
type Usage struct {
	// Kind is "query", "mutation" or "subscription".
	Kind string
	Name string
	// DocumentID is set if the document came from Config.Approved.
	DocumentID string
	// Fields are the names of the root fields, and must not be changed.
	Fields []string
	Cost   int
}

func (c *Config) fill() {
	c.Timeout = cmp.Or(c.Timeout, 30*time.Second)
	c.MaxCost = cmp.Or(c.MaxCost, 100_000)
	if c.Backlog = cmp.Or(c.Backlog, 256); c.Backlog < 0 {
		c.Backlog = math.MaxInt
	}
	c.Logger = cmp.Or(c.Logger, slog.Default())
	if c.Admit == nil {
		c.Admit = func(ctx context.Context, _ Caller) (context.Context, error) { return ctx, nil }
	}
	if c.Sustain == nil {
		c.Sustain = func(ctx context.Context) context.Context { return ctx }
	}
	if c.Permit == nil {
		c.Permit = func(context.Context) error { return nil }
	}
	if c.Approved == nil {
		c.Approved = func(context.Context, string) (string, error) { return "", nil }
	}
	if c.ApprovedOnly == nil {
		c.ApprovedOnly = func(context.Context) bool { return false }
	}
	if c.Shareable == nil {
		c.Shareable = func(ctx context.Context) bool { return transport.CallerFrom(ctx).Header.Get("Authorization") == "" }
	}
}

// named returns the subgraphs that the Config says something of.
func (c *Config) named() []string {
	return slices.AppendSeq(slices.Collect(maps.Keys(c.Subgraphs)), maps.Keys(c.Timeouts))
}
