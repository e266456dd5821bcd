package events

import (
	"context"
	"time"

	"tidings/internal/id"
)

// Outbox holds the events that one store has committed and the queue does not have yet.
type Outbox interface {
	// Unsent returns up to limit events, oldest first. They stay until they are marked as sent. Every
	// process relays, so a shared outbox holds back those that another is likely to be sending.
	Unsent(ctx context.Context, limit int) ([]Event, error)
	// MarkSent removes events.
	MarkSent(ctx context.Context, events []id.ID) error
	// Depth counts the events that are not marked as sent, whichever process has them.
	Depth(ctx context.Context) (int, error)
	// Oldest returns the first of those events, or the empty ID.
	Oldest(ctx context.Context) (id.ID, error)
	// Committed rings when this process has committed an event.
	Committed() <-chan struct{}
}

// Queue holds messages durably until their consumers have handled them.
type Queue interface {
	// Send returns once the messages are durable.
	Send(ctx context.Context, messages []Message) error
	// Receive waits for a message of the consumer's to be due, and returns at most limit. One that
	// is never settled is delivered again.
	Receive(ctx context.Context, consumer string, limit int) ([]Delivery, error)
	// Depth counts the messages that are waiting, delayed or being handled.
	Depth(ctx context.Context) (int, error)
	// Loads describes the same messages for each consumer that has any, in the order of their names.
	Loads(ctx context.Context) ([]Load, error)
	// DeadLetters returns up to limit buried messages.
	DeadLetters(ctx context.Context, limit int) ([]DeadLetter, error)
	// Replay queues the selected dead letters afresh, and returns how many there were.
	Replay(ctx context.Context, only Selection) (int, error)
	// Redact leaves of each buried message what Event.Without does.
	Redact(ctx context.Context, account id.ID) error
}

// Message is an event addressed to one consumer.
type Message struct {
	Consumer string
	Event    Event
}

// DeadLetter is a message that its consumer has given up on.
type DeadLetter struct {
	Message
	Cause string
}

// Selection picks the dead letters that match all of its fields which are set.
type Selection struct {
	Consumer string `json:"consumer,omitempty"`
	Event    id.ID  `json:"event,omitempty"`
}

// Load is the work that waits in one place.
type Load struct {
	Name   string
	Depth  int
	Oldest time.Time // When the first of it was caused, or zero if that is not known.
}

// Delivery is a message in a worker's hands. The worker settles it with Ack, Retry or Bury.
type Delivery interface {
	Event() Event
	// Attempt counts from 1, and includes deliveries that a crash left unsettled.
	Attempt() int
	Ack(ctx context.Context) error
	Retry(ctx context.Context, after time.Duration) error
	Bury(ctx context.Context, cause string) error
}
