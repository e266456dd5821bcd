// Package backend owns what the clients of all the stores have in common: how a call is observed and
// an outage reported, and setting a schema up once the server is there.
package backend

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"tidings/internal/fault"
)

const setupTimeout = 2 * time.Minute

// Down returns the error for a server that cannot be reached, or cannot serve for now. Callers see
// UNAVAILABLE and what is affected, such as "search". The cause is only logged.
func Down(what string, cause error) error {
	return &fault.Error{Code: fault.Unavailable, Message: what + " is unavailable: try again shortly", Cause: cause}
}

// Setup runs a function until it first succeeds. A client calls Ensure before each use of its
// server, so that a process can start while the server is down.
type Setup struct {
	run    func(context.Context) error
	flight singleflight.Group
	done   atomic.Bool
}

// NewSetup returns a Setup. run must be idempotent, and safe when other processes run it too.
func NewSetup(run func(context.Context) error) *Setup {
	return &Setup{run: run}
}

// Ensure returns nil once the function has succeeded. Callers that arrive together share one
// attempt, which carries on even if they give up.
func (s *Setup) Ensure(ctx context.Context) error {
	if s.done.Load() {
		return nil
	}
	attempt := s.flight.DoChan("", func() (any, error) {
		ctx, cancel := context.WithTimeout(context.Background(), setupTimeout)
		defer cancel()
		err := s.run(ctx)
		if err == nil {
			s.done.Store(true)
		}
		return nil, err
	})
	select {
	case result := <-attempt:
		return result.Err
	case <-ctx.Done():
		return ctx.Err()
	}
}
