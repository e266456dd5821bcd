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
	var messages []Message
	for _, event := range unsent {
		for _, consumer := range consumers {
			if _, wanted := consumer.handler(event); wanted {
				messages = append(messages, Message{Consumer: consumer.Name, Event: event})
			}
		}
	}
	if err := queue.Send(ctx, messages); err != nil {
		return 0, err
	}
	return len(unsent), outbox.MarkSent(ctx, id.Each(unsent, func(e Event) id.ID { return e.ID }))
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

// Backlog counts the work that events still owe: 0 means that every consumer has caught up,
// provided that nothing else is writing.
func Backlog(ctx context.Context, queue Queue, outboxes ...Outbox) (int, error) {
	// Work moves from outbox to queue, and a handler may put more in an outbox, so one pass can
	// miss it. No handler's event causes a further one, so two passes cannot.
	backlog := 0
	for pass := 0; pass < 2 && backlog == 0; pass++ {
		for _, outbox := range outboxes {
			unsent, err := outbox.Depth(ctx)
			if err != nil {
				return 0, err
			}
			backlog += unsent
		}
		depth, err := queue.Depth(ctx)
		if err != nil {
			return 0, err
		}
		backlog += depth
	}
	return backlog, nil
}
