package events

import (
	"context"
	"log/slog"
	"time"

	"tidings/internal/id"
)

const (
	relayBatch = 256
	// pause is the wait after a failure, and between looks for events that another process left.
	pause = time.Second
)

// Relay moves events from an outbox to the queue until ctx ends. A crash between sending and
// marking sends them again.
func Relay(ctx context.Context, log *slog.Logger, outbox Outbox, queue Queue, consumers []Consumer) {
	for ctx.Err() == nil {
		moved, err := relay(ctx, outbox, queue, consumers)
		switch {
		case err != nil:
			backOff(ctx, log, "cannot relay events", err)
		case moved < relayBatch:
			select {
			case <-outbox.Committed():
			case <-time.After(pause):
			case <-ctx.Done():
			}
		}
	}
}

func relay(ctx context.Context, outbox Outbox, queue Queue, consumers []Consumer) (int, error) {
	unsent, err := outbox.Unsent(ctx, relayBatch)
	if err != nil || len(unsent) == 0 {
		return 0, err
	}
	if err := queue.Send(ctx, address(unsent, consumers)); err != nil {
		return 0, err
	}
	return len(unsent), outbox.MarkSent(ctx, id.Each(unsent, func(e Event) id.ID { return e.ID }))
}

func address(events []Event, consumers []Consumer) (messages []Message) {
	for _, event := range events {
		for _, consumer := range consumers {
			if consumer.wants(event) {
				messages = append(messages, Message{Consumer: consumer.Name, Event: event})
			}
		}
	}
	return messages
}

func backOff(ctx context.Context, log *slog.Logger, message string, err error) {
	if ctx.Err() != nil {
		return
	}
	log.WarnContext(ctx, message, "error", err)
	select {
	case <-time.After(pause):
	case <-ctx.Done():
	}
}
