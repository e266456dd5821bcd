package execute

import (
	"context"
	"sync"

	"tidings/gateway/internal/jsontree"
	"tidings/gateway/plan"
)

// ExecuteIncrementally runs a query or a mutation, and hands each payload to
// emit as soon as its fetches are in. A plan that defers nothing has one
// ordinary response. The error is ctx's or emit's.
func (e *Executor) ExecuteIncrementally(ctx context.Context, p *plan.Plan, variables *jsontree.Value, emit func(Event) error) error {
	if !p.Incremental() {
		r := e.newRun(p, variables)
		if r.fetchAll(ctx); ctx.Err() != nil {
			return ctx.Err()
		}
		return emit(r.conclude())
	}

	// A fetch is abandoned once nothing that is still to be sent needs it.
	var inFlight sync.WaitGroup
	defer inFlight.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	d := newDelivery(e.newRun(p.Split, variables))
	answered := make(chan *call, len(d.plan.Fetches))
	for ctx.Err() == nil {
		for _, c := range d.sendable() {
			inFlight.Go(func() {
				d.send(ctx, c)
				answered <- c
			})
		}
		if payload := d.next(); payload != nil {
			if err := emit(func(dst []byte) []byte { return append(dst, payload...) }); err != nil || len(d.pending) == 0 {
				return err
			}
			continue
		}
		select {
		case c := <-answered:
			d.take(ctx, c)
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}
