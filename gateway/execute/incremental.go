package execute

import (
	"context"

	"tidings/gateway/internal/jsontree"
	"tidings/gateway/plan"
)

// ExecuteIncrementally runs a query or a mutation, and hands each payload to
// emit in turn. Its error is ctx's or emit's.
func (e *Executor) ExecuteIncrementally(ctx context.Context, p *plan.Plan, variables *jsontree.Value, emit func(Event) error) error {
	r := e.newRun(p, variables)
	if r.fetchAll(ctx); ctx.Err() != nil {
		return ctx.Err()
	}
	return emit(r.respond)
}
