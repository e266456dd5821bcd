package gateway

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/sony/gobreaker/v2"

	"tidings/gateway/internal/wire"
)

const (
	failuresToOpen = 5
	coolDown       = 2 * time.Second
	quickFetch     = 200 * time.Microsecond
)

// errAbandoned is a fetch whose caller has left, which says nothing of the subgraph.
var errAbandoned = errors.New("the caller has left")

// guarded is a Subgraph with a deadline and a circuit breaker, so that requests
// do not pile up behind one that has stopped answering. GraphQL errors are
// answers, and do not count against it.
type guarded struct {
	Subgraph
	timeout  time.Duration
	breaker  *gobreaker.CircuitBreaker[[]byte]
	observer func(context.Context, string) (context.Context, func(error))
	quick    atomic.Bool // whether the last fetch was
}

func guard(name string, subgraph Subgraph, config Config) *guarded {
	return &guarded{Subgraph: subgraph, timeout: cmp.Or(config.Timeouts[name], config.Timeout), observer: config.Observer.Fetch, breaker: gobreaker.NewCircuitBreaker[[]byte](gobreaker.Settings{
		Name:        name,
		Timeout:     coolDown,
		ReadyToTrip: func(counts gobreaker.Counts) bool { return counts.ConsecutiveFailures >= failuresToOpen },
		IsExcluded:  func(err error) bool { return errors.Is(err, errAbandoned) || errors.Is(err, wire.ErrThisRequest) },
		OnStateChange: func(name string, _, to gobreaker.State) {
			config.Logger.Warn("circuit breaker changed", "subgraph", name, "state", to.String())
		},
	})}
}

// Unwrap lets subscriptions reach a Pusher. They have no deadline and no breaker.
func (g *guarded) Unwrap() Subgraph { return g.Subgraph }

// Quick implements execute.Quick.
func (g *guarded) Quick() bool { return g.quick.Load() }

func (g *guarded) Execute(ctx context.Context, r Request) ([]byte, error) {
	if g.observer == nil {
		return g.fetch(ctx, r)
	}
	ctx, done := g.observer(ctx, g.breaker.Name())
	body, err := g.fetch(ctx, r)
	if errors.Is(err, errAbandoned) {
		done(nil)
	} else {
		done(err)
	}
	return body, err
}

func (g *guarded) fetch(ctx context.Context, r Request) ([]byte, error) {
	body, err := g.breaker.Execute(func() ([]byte, error) {
		began := time.Now()
		timed, cancel := context.WithDeadline(ctx, began.Add(g.timeout))
		defer cancel()
		body, err := g.Subgraph.Execute(timed, r)
		g.quick.Store(time.Since(began) < quickFetch)
		if ctx.Err() != nil {
			return nil, errAbandoned
		}
		return body, cmp.Or(err, timed.Err())
	})
	if errors.Is(err, gobreaker.ErrOpenState) || errors.Is(err, gobreaker.ErrTooManyRequests) {
		return nil, wire.Errorf(wire.Unavailable, "The %s service is unavailable.", g.breaker.Name())
	}
	return body, err
}
