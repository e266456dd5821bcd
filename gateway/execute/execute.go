// Package execute owns the running of a plan: it sends the fetches as their
// turns come, merges the answers into one tree of raw JSON, and projects the
// client's response from that tree.
package execute

import (
	"context"
	"iter"
	"log/slog"
	"slices"

	"tidings/gateway/internal/jsontree"
	"tidings/gateway/internal/wire"
	"tidings/gateway/introspection"
	"tidings/gateway/plan"
)

// Subgraph is a GraphQL service behind the gateway, in this process or another.
// The gateway copies the bytes that it is given before it asks for more.
type Subgraph interface {
	// Execute returns a whole GraphQL response: {"data":…,"errors":[…]}.
	Execute(ctx context.Context, r wire.Request) ([]byte, error)
	// Subscribe yields one response for each event, pulled as the client takes
	// them. It ends with ctx. An error means that the stream broke.
	Subscribe(ctx context.Context, r wire.Request) iter.Seq2[[]byte, error]
}

// Quick is a Subgraph that knows whether it has lately been answering at once, as from a cache in
// this process. Overlapping such fetches would cost more than it saved.
type Quick interface{ Quick() bool }

// Executor runs the plans of one supergraph.
type Executor struct {
	// Subgraphs has every subgraph of the supergraph, by name.
	Subgraphs map[string]Subgraph
	Schema    *introspection.Schema
	Logger    *slog.Logger
}

// Execute runs a query or a mutation, and appends the response to dst.
func (e *Executor) Execute(ctx context.Context, dst []byte, p *plan.Plan, variables *jsontree.Value) []byte {
	r := e.newRun(p, variables)
	r.fetchAll(ctx)
	dst = r.respond(dst)
	r.release()
	return dst
}

type progress uint8

const (
	waiting progress = iota
	started
	finished
)

// A run is one execution of a plan. Only the goroutine that owns it touches
// the tree; others just wait for subgraphs.
type run struct {
	*Executor
	*workspace
	plan      *plan.Plan
	variables *jsontree.Value
	progress  []progress
	data      jsontree.Value
	errors    wire.Errors
	held      int // bytes of answers and errors
	copied    int
	halted    bool // the response will be null, so nothing more is fetched
	lapsed    bool // a fetch after the first was turned away whole, as when a token has just expired
}

func (e *Executor) newRun(p *plan.Plan, variables *jsontree.Value) *run {
	return &run{
		Executor: e, workspace: newWorkspace(), plan: p, variables: variables,
		progress: make([]progress, len(p.Fetches)), data: jsontree.Value{Kind: jsontree.Object},
	}
}

// fetchAll starts each fetch as soon as those it waits for have been merged.
func (r *run) fetchAll(ctx context.Context) {
	var answered chan *call
	for inFlight := 0; ; {
		ready := r.ready()
		if len(ready) == 0 {
			if inFlight == 0 {
				return
			}
			r.receive(ctx, <-answered)
			inFlight--
			continue
		}
		// A goroutine is spared for each quick fetch, and for one that would hold nothing up.
		spare := inFlight == 0 && len(ready) == 1 || !slices.Contains(r.progress, waiting)
		here := ready[:0]
		for _, c := range ready {
			switch {
			case r.quick(c):
				here = append(here, c)
			case spare:
				here, spare = append(here, c), false
			default:
				if inFlight++; answered == nil {
					answered = make(chan *call, len(r.plan.Fetches))
				}
				go func(answered chan<- *call) {
					r.send(ctx, c)
					answered <- c
				}(answered)
			}
		}
		for _, c := range here {
			r.send(ctx, c)
			r.receive(ctx, c)
		}
	}
}

func (r *run) quick(c *call) bool {
	subgraph, ok := r.Subgraphs[c.fetch.Subgraph].(Quick)
	return ok && subgraph.Quick()
}

// ready returns the calls whose turn has come. A fetch that turns out to have
// nothing to ask is finished at once.
func (r *run) ready() []*call {
	var calls []*call
	for i, fetch := range r.plan.Fetches {
		if r.progress[i] != waiting || slices.ContainsFunc(fetch.After, func(j int) bool { return r.progress[j] != finished }) {
			continue
		}
		r.halted = r.halted || fetch.Previous != nil && r.bubbles(fetch.Previous)
		r.progress[i] = finished
		if r.halted || r.exceeded() != nil {
			continue
		}
		if c := r.prepare(i); c != nil {
			r.progress[i] = started
			calls = append(calls, c)
		}
	}
	return calls
}
