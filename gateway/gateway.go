// Package gateway serves one GraphQL API from the subgraphs of a composed
// Federation supergraph, and knows nothing else about them. This package is
// the whole public surface; the ones below it are its stages.
package gateway

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"time"

	"tidings/gateway/execute"
	"tidings/gateway/internal/wire"
	"tidings/gateway/introspection"
	"tidings/gateway/remote"
	"tidings/gateway/supergraph"
	"tidings/gateway/transport"
)

type (
	// Subgraph is a GraphQL service behind the gateway.
	Subgraph = execute.Subgraph
	// Request is an operation that the gateway sends to a Subgraph.
	Request = wire.Request
	// Caller is who sent a request or opened a socket.
	Caller = transport.Caller
	// Refusal is the error that Admit and Permit return to choose the answer.
	// Any other error is logged and answered as INTERNAL.
	Refusal = transport.Refusal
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
	// Admit runs once for each HTTP request and once for each socket, at
	// connection_init; ctx is cancelled when that ends. The context it returns
	// is the parent of the caller's operations. Cancelling it ends their streams
	// so that a client reconnects: a socket closes with 4403 and the cause's
	// message. Nil admits everyone.
	Admit func(ctx context.Context, caller Caller) (context.Context, error)
	// Sustain runs when an admitted caller gets a socket or an event stream,
	// and may return a context that ends sooner, as when their login does.
	// Plain requests are spared its cost. Nil leaves the context as it is.
	Sustain func(ctx context.Context) context.Context
	// Permit runs before each operation, on every transport, and once more for
	// each field of a mutation after its first. Nil permits all.
	Permit func(ctx context.Context) error
	// Logger gets the failures that clients are not shown. Nil is slog's default.
	Logger *slog.Logger
}

// Gateway is an http.Handler for a federated GraphQL API.
type Gateway struct {
	compiler *compiler
	executor *execute.Executor
	server   *transport.Server
}

// New loads the supergraph. It contacts no subgraph.
func New(config Config) (*Gateway, error) {
	graph, err := supergraph.Load(config.Supergraph)
	if err != nil {
		return nil, err
	}
	subgraphs, err := connect(graph, config)
	if err != nil {
		return nil, err
	}
	if config.Admit == nil {
		config.Admit = func(ctx context.Context, _ Caller) (context.Context, error) { return ctx, nil }
	}
	if config.Sustain == nil {
		config.Sustain = func(ctx context.Context) context.Context { return ctx }
	}
	if config.Permit == nil {
		config.Permit = func(context.Context) error { return nil }
	}
	logger := cmp.Or(config.Logger, slog.Default())
	g := &Gateway{
		compiler: newCompiler(graph),
		executor: &execute.Executor{Subgraphs: subgraphs, Schema: introspection.New(graph.Public), Logger: logger},
	}
	g.server = transport.NewServer(transport.Config{
		Prepare: g.prepare, Admit: config.Admit, Sustain: config.Sustain, Permit: config.Permit, Logger: logger,
		Timing: transport.Timing{Init: 15 * time.Second, Write: 30 * time.Second, KeepAlive: 25 * time.Second},
	})
	return g, nil
}

func connect(graph *supergraph.Graph, config Config) (map[string]Subgraph, error) {
	for name := range config.Subgraphs {
		if _, ok := graph.URLs[name]; !ok {
			return nil, fmt.Errorf("the supergraph has no subgraph named %q", name)
		}
	}
	subgraphs := map[string]Subgraph{}
	for name, address := range graph.URLs {
		if subgraphs[name] = config.Subgraphs[name]; subgraphs[name] != nil {
			continue
		}
		if u, err := url.Parse(address); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
			return nil, fmt.Errorf("subgraph %q needs an http or https URL, and the supergraph gives %q", name, address)
		}
		subgraphs[name] = Remote(address, config.Forward)
	}
	return subgraphs, nil
}

// Remote returns the Subgraph at a URL, reached by POST and graphql-transport-ws.
// Forward gives its headers, as in Config.
func Remote(url string, forward func(context.Context) http.Header) Subgraph {
	if forward == nil {
		forward = forwardAuthorization
	}
	return remote.New(url, forward)
}

func forwardAuthorization(ctx context.Context) http.Header {
	if values := transport.CallerFrom(ctx).Header.Values("Authorization"); len(values) > 0 {
		return http.Header{"Authorization": values}
	}
	return nil
}

// ServeHTTP serves POST, GET, WebSocket and SSE, on whatever path it is mounted at.
func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) { g.server.ServeHTTP(w, r) }

// Close ends the open streams so that clients reconnect, and waits for them.
// Call it before http.Server.Shutdown, which would wait for SSE streams.
func (g *Gateway) Close() {
	g.server.Close()
	for _, subgraph := range g.executor.Subgraphs {
		if client, ok := subgraph.(*remote.Subgraph); ok {
			client.CloseIdleConnections()
		}
	}
}

// Plan returns the readable plan of an operation. A @skip or @include whose
// variable has no default is taken to select its field.
func (g *Gateway) Plan(query, operationName string) (string, error) {
	op, err := g.compiler.parse(query, operationName)
	if err != nil {
		return "", err
	}
	p, err := g.compiler.plan(op, nil)
	if err != nil {
		return "", err
	}
	return p.String(), nil
}
