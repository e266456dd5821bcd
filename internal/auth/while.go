package auth

import (
	"context"
	"errors"
	"math"
	"time"

	"tidings/internal/bus"
	"tidings/internal/fault"
)

// While returns a context that ends, with the reason as its cause, when a caller's access does. It is
// for connections that outlast a request. check returns how long the access has left, or why it is
// over. It runs at the start, and on each signal of the topic.
func While(ctx context.Context, signals bus.Bus, topic string, check func() (time.Duration, error)) context.Context {
	ctx, end := context.WithCancelCause(ctx)
	expired := time.AfterFunc(math.MaxInt64, func() { end(errors.New("the access token has expired: connect again with a fresh one")) })
	changed := bus.NewTask(func() {
		if ctx.Err() == nil {
			left, err := check()
			if fault.Is(err, fault.Unauthenticated) {
				end(err)
			} else if err != nil {
				end(errors.New("the access token could not be checked: connect again"))
			}
			expired.Reset(left)
		}
		if ctx.Err() != nil {
			expired.Stop()
		}
	})
	stop := signals.Watch(changed, topic)
	changed.Ring() // The access may have ended before the watch began.
	context.AfterFunc(ctx, func() {
		stop()
		changed.Ring()
	})
	return ctx
}
