package execute

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"tidings/gateway/internal/jsontree"
	"tidings/gateway/internal/wire"
	"tidings/gateway/plan"
)

// ErrBroken marks the end of a stream that the client should open again.
var ErrBroken = errors.New("the stream broke")

// An Event appends one response of a subscription to dst.
type Event func(dst []byte) []byte

// Subscribe runs the rest of the plan for each event of its first fetch, and
// hands the result to emit before it takes the next. It returns nil only when
// the subgraph completes the stream. Otherwise the error is ctx's, emit's, or
// holds the wire.Errors to show to the client.
func (e *Executor) Subscribe(ctx context.Context, p *plan.Plan, variables *jsontree.Value, emit func(Event) error) error {
	return e.Resume(ctx, p, variables, "", func(event Event, _ string) error { return emit(event) })
}

// Resume is Subscribe with each event's cursor, which is "" unless the plan has a
// Resumption. If it has, a cursor other than "" replaces the operation's "after".
func (e *Executor) Resume(ctx context.Context, p *plan.Plan, variables *jsontree.Value, after string, emit func(event Event, cursor string) error) error {
	if p.Resumption != nil && after != "" {
		p, variables = p.Resumption.Plan, withText(variables, p.Resumption.Variable, after)
	}
	fetch, first := p.Fetches[0], true
	for body, err := range e.Subgraphs[fetch.Subgraph].Subscribe(ctx, e.opening(p, variables)) {
		r := e.newRun(p, variables)
		event := &call{fetch: fetch, objects: [][]recipient{{{object: &r.data}}}, answer: answer{body: body, err: err}}
		r.receive(ctx, event)

		switch _, refused := errors.AsType[wire.Errors](event.err); {
		case ctx.Err() != nil:
			return ctx.Err()
		case r.interrupted():
			return fmt.Errorf("%w: %w", ErrBroken, r.errors)
		case refused, event.err == nil && first && event.data.IsNull():
			return r.errors
		case event.err != nil:
			return fmt.Errorf("%w: %w", ErrBroken, r.errors)
		}
		first = false

		// An event that cancellation has cut short is not sent: a client that
		// resumed from it would never see the rest.
		if r.fetchAll(ctx); ctx.Err() != nil {
			return ctx.Err()
		}
		if r.interrupted() {
			return fmt.Errorf("%w: %w", ErrBroken, r.errors)
		}
		cursor := r.cursor()
		if err := emit(r.conclude(), cursor); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// opening returns the request that opens a subscription's stream.
func (e *Executor) opening(p *plan.Plan, variables *jsontree.Value) wire.Request {
	r := e.newRun(p, variables)
	defer r.release()
	return r.prepare(0).request
}

// interrupted reports whether an outage or lapsed credentials have left a hole
// in an event that can be asked for again.
func (r *run) interrupted() bool {
	return r.plan.Resumption != nil && (r.lapsed || r.errors.Has(wire.Unavailable))
}

func (r *run) cursor() string {
	if r.plan.Resumption == nil {
		return ""
	}
	value := &r.data
	for _, key := range r.plan.Resumption.Cursor {
		value = value.Get(key)
	}
	return strings.Clone(value.Text()) // It outlives the arena.
}

// withText returns the variables with one more, which hides any other of its name.
func withText(variables *jsontree.Value, name, text string) *jsontree.Value {
	added := &jsontree.Value{Kind: jsontree.String, Key: name, Raw: string(jsontree.AppendString(nil, strings.ToValidUTF8(text, "\uFFFD")))}
	if variables.Is(jsontree.Object) {
		added.Next = variables.First
	}
	return &jsontree.Value{Kind: jsontree.Object, First: added}
}
