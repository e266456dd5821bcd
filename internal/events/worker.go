package events

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"sync"
	"time"
)

// Retries says how a failing message is tried again.
type Retries struct {
	Attempts    int
	First, Most time.Duration // The delay doubles from First up to Most.
}

// DefaultRetries keeps trying for about an hour.
func DefaultRetries() Retries {
	return Retries{Attempts: 24, First: time.Second, Most: 5 * time.Minute}
}

// Delay returns how long to wait after an attempt has failed. Attempts count from 1.
func (r Retries) Delay(attempt int) time.Duration {
	delay := min(r.First<<min(attempt-1, 20), r.Most)
	return delay - rand.N(delay/4+1) // Jitter, so that one outage's retries spread out.
}

// Outcome is what came of an attempt at handling an event.
type Outcome string

// The outcomes.
const (
	Handled     Outcome = "handled"
	Retried     Outcome = "retried"
	Buried      Outcome = "buried"
	Interrupted Outcome = "interrupted" // The worker stopped.
)

// Observer is told of each attempt as it starts, and returns its context.
type Observer func(context.Context, Event) (_ context.Context, done func(Outcome))

// Worker runs one consumer.
type Worker struct {
	Queue    Queue
	Consumer Consumer
	Retries  Retries
	Log      *slog.Logger
	Observer Observer // May be nil.
}

// Run handles the consumer's messages until ctx ends. Those in hand then are delivered again later.
func (w Worker) Run(ctx context.Context) {
	var handlers sync.WaitGroup
	defer handlers.Wait()
	busy := make(chan struct{}, w.Consumer.Concurrency)
	for ctx.Err() == nil {
		busy <- struct{}{} // Wait for a free hand.
		<-busy
		deliveries, err := w.Queue.Receive(ctx, w.Consumer.Name, cap(busy)-len(busy))
		if err != nil {
			backOff(ctx, w.Log.With("consumer", w.Consumer.Name), "cannot receive events", err)
		}
		for _, delivery := range deliveries {
			busy <- struct{}{}
			handlers.Go(func() {
				defer func() { <-busy }()
				if w.Observer == nil {
					w.deliver(ctx, delivery)
					return
				}
				ctx, done := w.Observer(ctx, delivery.Event())
				done(w.deliver(ctx, delivery))
			})
		}
	}
}

func (w Worker) deliver(ctx context.Context, delivery Delivery) (outcome Outcome) {
	event, attempt := delivery.Event(), delivery.Attempt()
	failure := errors.New("its handler was interrupted on the last attempt")
	if attempt <= w.Retries.Attempts {
		failure = w.Consumer.Handle(ctx, event)
	}
	report := func(level slog.Level, message string, err error) {
		w.Log.Log(ctx, level, message, "consumer", w.Consumer.Name, "event", event.ID, "type", event.Type, "attempt", attempt, "error", err)
	}
	var err error
	switch {
	case ctx.Err() != nil:
		return Interrupted
	case failure == nil:
		outcome, err = Handled, delivery.Ack(ctx)
	case attempt < w.Retries.Attempts:
		report(slog.LevelWarn, "event will be retried", failure)
		outcome, err = Retried, delivery.Retry(ctx, w.Retries.Delay(attempt))
	default:
		report(slog.LevelError, "event moved to the dead letters", failure)
		outcome, err = Buried, delivery.Bury(ctx, failure.Error())
	}
	if err != nil && ctx.Err() == nil {
		report(slog.LevelWarn, "event could not be settled, and will be delivered again", err)
	}
	return outcome
}
