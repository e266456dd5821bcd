package gateway

import (
	"context"
	"math/rand/v2"
	"net/http"
	"runtime"
	"time"

	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway/internal/overload"
	"tidings/gateway/internal/wire"
)

// What can be overloaded, as an Observer is told.
const (
	overloadedCPU       = "cpu"
	overloadedAdmission = "admission"
	overloadedSubgraph  = "subgraph:"
)

// leastInHand is the work that is taken in the worst overload.
const leastInHand = 4

// A shedder refuses the work for which there is no room, before that has cost much.
type shedder struct {
	config         Config
	cpu, admission *overload.Limiter
}

func newShedder(config Config) *shedder {
	return &shedder{config, config.limiter(max(leastInHand, 2*runtime.GOMAXPROCS(0))), config.limiter(leastInHand)}
}

func (c *Config) limiter(floor int) *overload.Limiter {
	return overload.New(c.Backlog, floor, time.Now)
}

// takeTurn goes to the back of the scheduler's queue. Requests that wait for a processor are otherwise
// unseen, as each is done before the next has reached a handler. This way they are all counted first.
func (s *shedder) takeTurn(ctx context.Context) error {
	if s.cpu.Allow() {
		waiting := s.cpu.Begin()
		runtime.Gosched()
		if overtaken := s.cpu.End(waiting); !overtaken {
			return nil
		}
	}
	return s.refuse(ctx, overloadedCPU)
}

// admit guards Config.Admit, which may need a store to check credentials.
func (s *shedder) admit(ctx context.Context, caller Caller) (context.Context, error) {
	if err := s.takeTurn(ctx); err != nil {
		return nil, err
	}
	if caller.Header.Get("Authorization") != "" {
		if !s.admission.Allow() {
			return nil, s.refuse(ctx, overloadedAdmission)
		}
		defer s.admission.End(s.admission.Begin())
	}
	return s.config.Admit(ctx, caller)
}

type streamKey struct{}

// sustain marks a stream, whose operations have had no turn of their own.
func (s *shedder) sustain(ctx context.Context) context.Context {
	return s.config.Sustain(context.WithValue(ctx, streamKey{}, true))
}

// allow decides on an operation before its first fetch, so that none is left half done. It never refuses
// a subscription, since a client would take that to be final.
func (s *shedder) allow(ctx context.Context, p *prepared) error {
	if p.kind == ast.Subscription {
		return nil
	}
	if ctx.Value(streamKey{}) != nil {
		if err := s.takeTurn(ctx); err != nil {
			return err
		}
	}
	for _, fetch := range p.plan.Fetches {
		if subgraph, ok := p.executor.Subgraphs[fetch.Subgraph].(counted); ok && !subgraph.fetches.Allow() {
			return s.refuse(ctx, overloadedSubgraph+fetch.Subgraph)
		}
	}
	return nil
}

func (s *shedder) refuse(ctx context.Context, cause string) error {
	if observe := s.config.Observer.Overloaded; observe != nil {
		observe(ctx, cause)
	}
	return &Refusal{
		Status: http.StatusServiceUnavailable, Code: wire.Unavailable, Message: "The server has more work than it can do: try again in a moment.",
		RetryAfter: time.Duration(1+rand.IntN(3)) * time.Second,
	}
}

// counted is a Subgraph whose fetches are work in hand.
type counted struct {
	*guarded
	fetches *overload.Limiter
}

func (c counted) Execute(ctx context.Context, r Request) ([]byte, error) {
	defer c.fetches.End(c.fetches.Begin())
	return c.guarded.Execute(ctx, r)
}
