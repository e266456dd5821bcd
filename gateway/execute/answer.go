package execute

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"

	"tidings/gateway/internal/jsontree"
	"tidings/gateway/internal/wire"
)

// An answer is a subgraph's response, or the errors that stand in for one.
type answer struct {
	body   []byte // until it is read
	err    error
	data   *jsontree.Value
	errors wire.Errors
	bytes  int
}

// send is the one place where a query or mutation leaves the gateway.
func (r *run) send(ctx context.Context, c *call) {
	defer func() {
		if cause := recover(); cause != nil {
			r.Logger.ErrorContext(ctx, "fetch panicked", "subgraph", c.fetch.Subgraph, "panic", cause, "stack", string(debug.Stack()))
			c.answer = answer{err: wire.Errorf(wire.Internal, "Internal error.")}
		}
	}()
	if c.fetch.Introspection != nil {
		c.body, c.err = r.Schema.Respond(c.fetch.Introspection, r.plan.Variables, r.variables)
	} else {
		c.body, c.err = r.Subgraphs[c.fetch.Subgraph].Execute(ctx, c.request)
	}
}

// receive reads what a call has brought, and merges it.
func (r *run) receive(ctx context.Context, c *call) {
	if c.err == nil {
		c.err = c.read(&r.arena)
	}
	if c.body = nil; c.err != nil {
		c.data, c.bytes, c.errors = nil, 0, r.explain(ctx, c, c.err)
	}
	r.finish(c)
}

// read parses a response, and checks that entities can be merged by position.
func (c *call) read(arena *jsontree.Arena) error {
	response, err := arena.Parse(c.body)
	if err != nil {
		return err
	}
	c.data, c.bytes = response.Get("data"), len(c.body)
	if list := response.Get("errors"); list != nil {
		if err := json.Unmarshal(list.AppendTo(nil), &c.errors); err != nil {
			return fmt.Errorf("malformed errors: %w", err)
		}
	}
	if !c.data.Is(jsontree.Object) && len(c.errors) == 0 {
		return errors.New("the response has neither data nor errors")
	}
	for i, batch := range c.fetch.Batches {
		if batch.Name == "" {
			continue
		}
		asked := 0
		for _, to := range c.objects[i] {
			asked = max(asked, to.entity+1)
		}
		if got := c.data.Get(batch.Name).Len(); got != asked && (got > 0 || len(c.errors) == 0) {
			return fmt.Errorf("asked for %d entities and got %d", asked, got)
		}
	}
	return nil
}

// explain turns a failure into errors for the client. The cause may hold an
// address, so it goes only to the log.
func (e *Executor) explain(ctx context.Context, c *call, err error) wire.Errors {
	if shown, ok := errors.AsType[wire.Errors](err); ok {
		return shown
	}
	if ctx.Err() == nil {
		e.Logger.WarnContext(ctx, "subgraph unavailable", "subgraph", c.fetch.Subgraph, "error", err)
	}
	return wire.Errorf(wire.Unavailable, "The %s service is unavailable.", c.fetch.Subgraph)
}
