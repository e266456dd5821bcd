// Package live owns what every resumable stream shares: its cursors, and the loop that runs it. Live
// delivery is replay. A signal only wakes a stream, which reads a store from its own mark at its own
// pace. So it buffers nothing, and nobody waits for it.
package live

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"tidings/internal/bus"
)

const (
	// idleCheck keeps a quiet stream's mark inside the replay window, and bounds the harm of a lost signal.
	idleCheck = 5 * time.Minute
	// retryPause is the wait before a stream tries a failed store again.
	retryPause = time.Second
)

// ErrEnded is how a round says that there will be nothing more.
var ErrEnded = errors.New("the stream has ended")

// Config is what a stream needs.
type Config struct {
	Bus       bus.Bus
	Log       *slog.Logger
	ReplayAge time.Duration
}

// Stream is one subscriber, as its rounds see it.
type Stream[E any] struct {
	bus     bus.Bus
	out     chan E
	bell    bus.Bell
	watched []string
	unwatch func()

	rest, wait time.Duration // What follows this round.
}

// Run calls round at once, and again whenever the stream is woken or has long been idle. The channel
// closes when ctx ends or a round returns ErrEnded. Any other error is an outage, and is waited out.
func Run[E any](ctx context.Context, config Config, round func(context.Context, *Stream[E]) error) <-chan E {
	s := &Stream[E]{bus: config.Bus, out: make(chan E), bell: bus.NewBell(), unwatch: func() {}}
	go func() {
		defer close(s.out)
		defer func() { s.unwatch() }()
		for ctx.Err() == nil {
			s.rest, s.wait = 0, min(idleCheck, config.ReplayAge/2)
			switch err := round(ctx, s); {
			case errors.Is(err, ErrEnded):
				return
			case err != nil && ctx.Err() == nil:
				config.Log.WarnContext(ctx, "a stream will try again", "error", err)
				s.rest, s.wait = retryPause, 0
			}
			if s.rest > 0 {
				sleep(ctx, s.rest, nil)
			}
			sleep(ctx, s.wait-s.rest, s.bell)
		}
	}()
	return s.out
}

func sleep(ctx context.Context, d time.Duration, bell bus.Bell) {
	select {
	case <-bell:
	case <-time.After(d):
	case <-ctx.Done():
	}
}

// Watch has these topics, and no others, wake the stream. If they are new, another round follows this
// one, for whatever happened before the watch began.
func (s *Stream[E]) Watch(topics ...string) {
	if !slices.Equal(s.watched, topics) {
		s.unwatch()
		s.watched, s.unwatch = topics, s.bus.Watch(s.bell, topics...)
		s.bell.Ring()
	}
}

// Send waits until the subscriber has taken an event.
func (s *Stream[E]) Send(ctx context.Context, event E) error {
	select {
	case s.out <- event:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Rest keeps the next round back for d, so that the signals of that time merge.
func (s *Stream[E]) Rest(d time.Duration) { s.rest = d }

// WakeWithin has the next round begin within d, with or without a signal.
func (s *Stream[E]) WakeWithin(d time.Duration) { s.wait = min(s.wait, d) }
