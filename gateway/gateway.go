// Package gateway serves one GraphQL API from the subgraphs of a composed
// Federation supergraph, and knows nothing else about them. This package is
// the whole public surface; the ones below it are its stages.
package gateway

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway/execute"
	"tidings/gateway/internal/wire"
	"tidings/gateway/introspection"
	"tidings/gateway/mqtt"
	"tidings/gateway/supergraph"
	"tidings/gateway/transport"
)

type (
	// Subgraph is a GraphQL service behind the gateway.
	Subgraph = execute.Subgraph
	// Pusher is what a Subgraph can also be, to spare each of its idle subscriptions a goroutine.
	Pusher = execute.Pusher
	// Request is an operation that the gateway sends to a Subgraph.
	Request = wire.Request
	// Caller is who sent a request or opened a socket.
	Caller = transport.Caller
	// Refusal is the error that Config's functions return to choose the answer.
	// Any other error is logged and answered as INTERNAL.
	Refusal = transport.Refusal
)

// Gateway is an http.Handler for a federated GraphQL API.
type Gateway struct {
	config    Config
	links     *links
	documents *documents
	shedder   *shedder
	server    *transport.Server
	mqtt      *mqtt.Server
	current   atomic.Pointer[edition]
}

// An edition is one supergraph, and all that is derived from it. An operation
// stays with the edition that it started on.
type edition struct {
	compiler  *compiler
	executors map[ast.Operation]*execute.Executor
}

// New loads the supergraph. It contacts no subgraph.
func New(config Config) (*Gateway, error) {
	config.fill()
	g := &Gateway{config: config, links: newLinks(config), documents: newDocuments(config), shedder: newShedder(config)}
	if err := g.Reload(config.Supergraph); err != nil {
		return nil, err
	}
	for _, name := range config.named() {
		if g.current.Load().executors[ast.Query].Subgraphs[name] == nil {
			return nil, fmt.Errorf("the supergraph has no subgraph named %q", name)
		}
	}
	timing := transport.Timing{Init: 15 * time.Second, Write: 30 * time.Second, KeepAlive: 25 * time.Second, FrugalKeepAlive: 75 * time.Second}
	g.server = transport.NewServer(transport.Config{
		Resolve: g.documents.resolve, Prepare: g.prepare, Charge: g.charge,
		Admit: g.shedder.admit, Sustain: g.shedder.sustain, Hold: config.Hold, Permit: config.Permit, Logger: config.Logger,
		Frugal: config.Frugal, Refused: config.Observer.refused(), Timing: timing, DetachSockets: config.DetachSockets,
	})
	g.mqtt = mqtt.NewServer(mqtt.Config{Door: g.server.Door(), Sessions: config.Sessions, Logger: config.Logger, Init: timing.Init, Write: timing.Write})
	return g, nil
}

// Reload serves another supergraph from the next operation on. Requests and
// subscriptions that have begun carry on. After an error nothing has changed.
func (g *Gateway) Reload(sdl string) error {
	graph, err := supergraph.Load(sdl)
	if err != nil {
		return err
	}
	subgraphs, err := g.links.connect(graph.URLs)
	if err != nil {
		return err
	}
	schema, executors := introspection.New(graph.Public), map[ast.Operation]*execute.Executor{}
	for kind, byName := range subgraphs {
		executors[kind] = &execute.Executor{Subgraphs: byName, Schema: schema, Logger: g.config.Logger}
	}
	g.current.Store(&edition{newCompiler(graph, g.config.CacheLifetime), executors})
	return nil
}

// ServeHTTP serves POST, GET, WebSocket and SSE, on whatever path it is mounted at.
func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) { g.server.ServeHTTP(w, r) }

// MQTT serves the persisted operations over MQTT, as a handler of WebSockets or on listeners.
func (g *Gateway) MQTT() *mqtt.Server { return g.mqtt }

// Close refuses new streams, ends the open ones over a few seconds at most so
// that clients reconnect, and waits for them.
// Call it before http.Server.Shutdown, which would wait for SSE streams.
func (g *Gateway) Close() {
	g.server.Close()
	g.links.close()
}

// Plan returns the readable plan of an operation, or why it would be refused.
// A @skip or @include whose variable has no default is taken to select its field.
func (g *Gateway) Plan(query, operationName string) (string, error) {
	p, err := g.preview(query, operationName)
	if err != nil {
		return "", err
	}
	return p.plan.String(), nil
}

// Cost returns what an operation costs when it is given no variables.
func (g *Gateway) Cost(query, operationName string) (int, error) {
	p, err := g.preview(query, operationName)
	if err != nil {
		return 0, err
	}
	return p.cost, nil
}
