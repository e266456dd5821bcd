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

// Stream is one subscriber, as its rounds see it. It has a goroutine only during a round.
type Stream[E any] struct {
	config  Config
	round   func(context.Context, *Stream[E]) error
	out     chan E
	pump    *Pump // Nil if the subscriber waits on out.
	task    *bus.Task
	timer   *time.Timer
	watched []string
	unwatch func()

	rest, wait time.Duration // What follows this round.
	rested     time.Time
	ended      bool
}

// Run calls round at once, and again whenever the stream is woken or has long been idle. The channel
// closes when ctx ends or a round returns ErrEnded. Any other error is an outage, and is waited out.
func Run[E any](ctx context.Context, config Config, round func(context.Context, *Stream[E]) error) <-chan E {
	s := &Stream[E]{config: config, round: round, unwatch: func() {}}
	s.task = config.Bus.Task(func() { s.wake(ctx) })
	start := func() {
		s.timer = time.AfterFunc(idleCheck, s.task.Ring)
		context.AfterFunc(ctx, s.task.Ring)
		s.task.Ring()
	}
	if s.pump = claimPump(ctx, start); s.pump != nil {
		s.out = make(chan E, 1)
	} else {
		s.out = make(chan E)
		start()
	}
	return s.out
}

func (s *Stream[E]) wake(ctx context.Context) {
	switch early := time.Until(s.rested); {
	case s.ended:
	case ctx.Err() != nil:
		s.end()
	case early > 0:
		s.timer.Reset(early)
	default:
		s.runRound(ctx)
	}
}

func (s *Stream[E]) runRound(ctx context.Context) {
	s.rest, s.wait = 0, min(idleCheck, s.config.ReplayAge/2)
	switch err := s.round(ctx, s); {
	case errors.Is(err, ErrEnded):
		s.end()
		return
	case err != nil && ctx.Err() == nil:
		s.config.Log.WarnContext(ctx, "a stream will try again", "error", err)
		s.rest, s.wait = retryPause, 0
	}
	s.rested = time.Now().Add(s.rest)
	s.timer.Reset(max(s.rest, s.wait))
}

func (s *Stream[E]) end() {
	s.ended = true
	s.timer.Stop()
	s.unwatch()
	close(s.out)
	s.pump.deliver()
}

// Watch has these topics, and no others, wake the stream. If they are new, another round follows this
// one, for whatever happened before the watch began.
func (s *Stream[E]) Watch(topics ...string) {
	if !slices.Equal(s.watched, topics) {
		s.unwatch()
		s.watched, s.unwatch = topics, s.config.Bus.Watch(s.task, topics...)
		s.task.Ring()
	}
}

// Send waits until the subscriber has taken an event.
func (s *Stream[E]) Send(ctx context.Context, event E) error {
	select {
	case s.out <- event:
		s.pump.deliver()
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Rest keeps the next round back for d, so that the signals of that time merge.
func (s *Stream[E]) Rest(d time.Duration) { s.rest = d }

// WakeWithin has the next round begin within d, with or without a signal.
func (s *Stream[E]) WakeWithin(d time.Duration) { s.wait = min(s.wait, d) }
