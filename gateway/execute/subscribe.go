package execute

import (
	"context"
	"errors"
	"fmt"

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
	stream := e.newRun(p, variables).prepare(0)
	first := true
	for body, err := range e.Subgraphs[stream.fetch.Subgraph].Subscribe(ctx, stream.request) {
		r := e.newRun(p, variables)
		event := &call{fetch: stream.fetch, objects: [][]recipient{{{object: &r.data}}}}
		if err == nil {
			err = event.read(body)
		}
		if err != nil {
			event.answer = answer{errors: e.explain(ctx, event, err)}
		}
		r.finish(event)

		switch _, refused := errors.AsType[wire.Errors](err); {
		case ctx.Err() != nil:
			return ctx.Err()
		case refused, err == nil && first && event.data.IsNull():
			return r.errors
		case err != nil:
			return fmt.Errorf("%w: %w", ErrBroken, r.errors)
		}
		first = false

		// An event that cancellation has cut short is not sent: a client that
		// resumed from it would never see the rest.
		if r.fetchAll(ctx); ctx.Err() != nil {
			return ctx.Err()
		}
		if err := emit(r.respond); err != nil {
			return err
		}
	}
	return ctx.Err()
}
