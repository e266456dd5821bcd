package subgraph

import (
	"context"
	"fmt"
	"runtime/debug"

	"github.com/99designs/gqlgen/graphql"

	"tidings/gateway"
	"tidings/internal/live"
)

// Push implements gateway.Pusher. A subscription that is not one of package live's keeps the caller's goroutine.
func (s *Server) Push(ctx context.Context, request gateway.Request, emit func([]byte, error) error, end func(error)) {
	ctx, cancel := context.WithCancel(ctx)
	ctx, pump := live.WithPump(ctx)
	p := &pushed{emit: emit, end: end, cancel: cancel}
	var err error
	if p.next, err = s.dispatch(ctx, request); err != nil {
		p.finish(emit(nil, err))
	} else if !pump.Start(p.step) {
		for !p.ended {
			p.step()
		}
	}
}

// pushed is a subscription whose steps are taken one at a time, by any goroutine.
type pushed struct {
	next   func() *graphql.Response
	emit   func([]byte, error) error
	end    func(error)
	cancel context.CancelFunc
	ended  bool
}

func (p *pushed) step() {
	if p.ended {
		return
	}
	defer func() {
		if cause := recover(); cause != nil && !p.ended {
			p.finish(p.emit(nil, fmt.Errorf("panic: %v\n%s", cause, debug.Stack())))
		}
	}()
	if response := p.next(); response == nil {
		p.finish(nil)
	} else if err := p.emit(encode(response)); err != nil {
		p.finish(err)
	}
}

func (p *pushed) finish(err error) {
	p.ended = true
	p.cancel()
	p.end(err)
}
