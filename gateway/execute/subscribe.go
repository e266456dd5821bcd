package execute

import (
	"cmp"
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
	s := &subscription{Executor: e, plan: p, variables: variables, emit: emit}
	for body, err := range e.Subgraphs[p.Fetches[0].Subgraph].Subscribe(ctx, e.opening(p, variables)) {
		if err := s.take(ctx, body, err); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// Pusher is a Subgraph in this process whose subscriptions need no goroutine while they are idle.
type Pusher interface {
	// Push is Subscribe that may return before the stream ends. It calls emit for each event, one
	// at a time, until that fails. Then it calls end, once, with emit's error or nil.
	Push(ctx context.Context, r wire.Request, emit func(body []byte, broken error) error, end func(error))
}

// Start is Subscribe that may return before the stream ends. It gives end what Subscribe would return.
func (e *Executor) Start(ctx context.Context, p *plan.Plan, variables *jsontree.Value, emit func(Event) error, end func(error)) {
	pusher := pusherOf(e.Subgraphs[p.Fetches[0].Subgraph])
	if pusher == nil {
		end(e.Subscribe(ctx, p, variables, emit))
		return
	}
	s := &subscription{Executor: e, plan: p, variables: variables, emit: func(event Event, _ string) error { return emit(event) }}
	pusher.Push(ctx, e.opening(p, variables),
		func(body []byte, broken error) error { return s.take(ctx, body, broken) },
		func(err error) { end(cmp.Or(err, ctx.Err())) })
}

// pusherOf looks through the wrappers of a subgraph that have an Unwrap method.
func pusherOf(subgraph Subgraph) Pusher {
	if wrapper, ok := subgraph.(interface{ Unwrap() Subgraph }); ok {
		return pusherOf(wrapper.Unwrap())
	}
	pusher, _ := subgraph.(Pusher)
	return pusher
}

// A subscription is what lasts from one event to the next.
type subscription struct {
	*Executor
	plan      *plan.Plan
	variables *jsontree.Value
	emit      func(event Event, cursor string) error
	begun     bool
}

// take runs the rest of the plan for one event, and emits it. An error ends the subscription.
func (s *subscription) take(ctx context.Context, body []byte, broken error) error {
	r := s.newRun(s.plan, s.variables)
	event := &call{fetch: s.plan.Fetches[0], objects: [][]recipient{{{object: &r.data}}}, answer: answer{body: body, err: broken}}
	r.receive(ctx, event)

	switch _, refused := errors.AsType[wire.Errors](event.err); {
	case ctx.Err() != nil:
		return ctx.Err()
	case r.interrupted():
		return fmt.Errorf("%w: %w", ErrBroken, r.errors)
	case refused, event.err == nil && !s.begun && event.data.IsNull():
		return r.errors
	case event.err != nil:
		return fmt.Errorf("%w: %w", ErrBroken, r.errors)
	}
	s.begun = true

	// An event that cancellation has cut short is not sent: a client that
	// resumed from it would never see the rest.
	if r.fetchAll(ctx); ctx.Err() != nil {
		return ctx.Err()
	}
	if r.interrupted() {
		return fmt.Errorf("%w: %w", ErrBroken, r.errors)
	}
	cursor := r.cursor()
	return s.emit(r.conclude(), cursor)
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
