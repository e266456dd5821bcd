package gateway

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"

	"tidings/gateway/execute"
	"tidings/gateway/internal/wire"
)

// Cancelled is the code that an Observer is given for an operation whose caller has left.
const Cancelled = "CANCELLED"

// Observer is told of a Gateway's work, for metrics and traces. A nil member costs nothing.
//
// A code is "" for success. Otherwise it is an error's extensions.code, which a subgraph may choose
// freely: INTERNAL or UNAVAILABLE if any error has that, or else the first's, or UNKNOWN if it has none.
type Observer struct {
	// Operation runs as one starts, and returns its context. done runs when it ends.
	Operation func(ctx context.Context, usage Usage) (_ context.Context, done func(code string))
	// Refused runs for an admitted caller's operation that will not start.
	Refused func(ctx context.Context, code string)
	// Overloaded runs for a request that is refused for lack of room. The cause is "cpu", "admission" or "subgraph:NAME".
	Overloaded func(ctx context.Context, cause string)
	// Fetch runs as a query or mutation goes to a subgraph, and returns its context. done gets
	// an error only if no answer came and the caller was still waiting.
	Fetch func(ctx context.Context, subgraph string) (_ context.Context, done func(error))
}

// Connections counts the streams that are open.
type Connections struct{ WebSocket, SSE, MQTT int }

// Connections returns how many there are now.
func (g *Gateway) Connections() Connections {
	sockets, events, doors := g.server.Streams()
	return Connections{WebSocket: sockets, SSE: events, MQTT: doors}
}

// refused adapts the member to the transport's hook.
func (o Observer) refused() func(context.Context, wire.Errors) {
	if o.Refused == nil {
		return nil
	}
	return func(ctx context.Context, errs wire.Errors) { o.Refused(ctx, errs.Code()) }
}

// outcome gathers the errors of one operation's payloads.
type outcome struct{ errors wire.Errors }

// watch returns an event that notes the errors which it writes.
func (o *outcome) watch(event execute.Event) execute.Event {
	return func(dst []byte) []byte {
		start := len(dst)
		dst = event(dst)
		o.read(dst[start:])
		return dst
	}
}

func (o *outcome) read(payload []byte) {
	if !bytes.Contains(payload, []byte(`"errors":[`)) { // Success is spared the parsing.
		return
	}
	type part struct{ Errors wire.Errors }
	var parts struct {
		part
		Incremental, Completed []part
	}
	_ = json.Unmarshal(payload, &parts) // The gateway wrote it.
	o.errors = append(o.errors, parts.Errors...)
	for _, p := range append(parts.Incremental, parts.Completed...) {
		o.errors = append(o.errors, p.Errors...)
	}
}

// code judges an operation that has ended with err.
func (o *outcome) code(ctx context.Context, err error) string {
	if shown, ok := errors.AsType[wire.Errors](err); ok && ctx.Err() == nil {
		return shown.Code()
	}
	if err != nil || len(o.errors) > 0 && ctx.Err() != nil {
		return Cancelled
	}
	return o.errors.Code()
}

// observe runs an operation, and tells the Observer of it.
func (p *prepared) observe(ctx context.Context, run func(context.Context, *outcome) error) error {
	var result outcome
	observed, done := p.observer(ctx, p.usage())
	code := wire.Internal // If it panics.
	defer func() { done(code) }()
	err := run(observed, &result)
	code = result.code(ctx, err)
	return err
}
