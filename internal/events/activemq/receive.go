package activemq

import (
	"context"
	"encoding/json"

	"github.com/go-stomp/stomp/v3"

	"tidings/internal/events"
)

// inbox is one consumer's subscription to its queues.
type inbox struct {
	line  *line
	ready <-chan *stomp.Message // Of the line's session.
}

// inbox makes the consumer's inbox at its first call to Receive. A worker's hands are all free then,
// so that limit is its concurrency. A quarter more hides the trip to the broker, and takes nothing
// extra for a consumer of a few slow jobs.
func (q *Queue) inbox(consumer string, limit int) *inbox {
	q.mu.Lock()
	defer q.mu.Unlock()
	if in, ok := q.inboxes[consumer]; ok {
		return in
	}
	in := new(inbox)
	in.line = newLine(func(ctx context.Context) (*session, error) {
		s, err := q.dialer.dial(ctx)
		if err != nil {
			return nil, err
		}
		if in.ready, err = s.subscribe(ctx, destination(q.names.ready(consumer)), stomp.AckClientIndividual, limit+limit/4); err != nil {
			return nil, err
		}
		return s, q.watchDelayed(ctx, s, consumer)
	})
	q.inboxes[consumer] = in
	return in
}

// Receive implements events.Queue.
func (q *Queue) Receive(ctx context.Context, consumer string, limit int) ([]events.Delivery, error) {
	var s *session
	var ready <-chan *stomp.Message
	in := q.inbox(consumer, limit)
	err := in.line.use(ctx, func(_ context.Context, current *session) error {
		s, ready = current, in.ready
		return nil
	})
	var deliveries []events.Delivery
	for err == nil && len(deliveries) == 0 {
		select {
		case first := <-ready:
			deliveries, err = q.admit(ctx, s, consumer, gather(first, ready, limit))
		case <-s.life.Done():
			err = context.Cause(s.life)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return deliveries, down(err)
}

// admit returns the messages that can be handled now. It buries one that cannot be read. One that
// was delivered before is queued again with that attempt counted, in case it crashes this worker too.
func (q *Queue) admit(ctx context.Context, s *session, consumer string, messages []*stomp.Message) ([]events.Delivery, error) {
	var deliveries []events.Delivery
	var refused []*stomp.Message
	var parcels []parcel
	for _, message := range messages {
		d := delivery{queue: q, session: s, consumer: consumer, message: message}
		switch err := json.Unmarshal(message.Body, &d.event); {
		case err != nil:
			q.dialer.log.ErrorContext(ctx, "unreadable message moved to the dead letters", "consumer", consumer, "error", err)
			parcels = append(parcels, q.deadParcel(consumer, message.Body, "the message is not an event: "+err.Error()))
		case message.Header.Get("redelivered") == "true":
			parcels = append(parcels, q.readyParcel(consumer, message.Body, d.Attempt()+1))
		default:
			deliveries = append(deliveries, d)
			continue
		}
		refused = append(refused, message)
	}
	if len(refused) > 0 {
		if err := q.replace(ctx, s, refused, parcels...); err != nil {
			return nil, err
		}
	}
	return deliveries, nil
}
