package activemq

import (
	"context"
	"time"

	"github.com/go-stomp/stomp/v3"

	"tidings/internal/events"
)

// delivery is a message that a session has received and not acknowledged.
type delivery struct {
	queue    *Queue
	session  *session
	consumer string
	message  *stomp.Message
	event    events.Event
}

func (d delivery) Event() events.Event { return d.event }

func (d delivery) Attempt() int { return attemptOf(d.message) }

func (d delivery) Ack(ctx context.Context) error { return down(d.session.ack(ctx, d.message)) }

func (d delivery) Retry(ctx context.Context, after time.Duration) error {
	return d.become(ctx, d.queue.delayedParcel(d.consumer, d.message.Body, d.Attempt()+1, time.Now().Add(after)))
}

func (d delivery) Bury(ctx context.Context, cause string) error {
	return d.become(ctx, d.queue.deadParcel(d.consumer, d.message.Body, cause))
}

func (d delivery) become(ctx context.Context, p parcel) error {
	return down(d.queue.replace(ctx, d.session, []*stomp.Message{d.message}, p))
}
