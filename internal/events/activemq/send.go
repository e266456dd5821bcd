package activemq

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/go-stomp/stomp/v3"

	"tidings/internal/events"
)

// batchSize is the most messages in one transaction.
const batchSize = 1024

// attemptHeader numbers a message's next delivery. The broker says only whether there has been one.
const attemptHeader = "attempt"

// parcel is a message on its way to the broker.
type parcel struct {
	queue   string
	body    []byte
	headers []string
}

func (q *Queue) readyParcel(consumer string, body []byte, attempt int) parcel {
	return parcel{q.names.ready(consumer), body, []string{attemptHeader, strconv.Itoa(attempt)}}
}

func attemptOf(message *stomp.Message) int {
	attempt, _ := strconv.Atoi(message.Header.Get(attemptHeader))
	return max(attempt, 1)
}

// Send implements events.Queue.
func (q *Queue) Send(ctx context.Context, messages []events.Message) error {
	parcels := make([]parcel, len(messages))
	for i, message := range messages {
		body, err := json.Marshal(message.Event)
		if err != nil {
			return err
		}
		parcels[i] = q.readyParcel(message.Consumer, body, 1)
	}
	return down(q.send(ctx, parcels...))
}

func (q *Queue) send(ctx context.Context, parcels ...parcel) error {
	for batch := range slices.Chunk(parcels, batchSize) {
		if err := q.commit(ctx, batch); err != nil {
			return err
		}
	}
	return nil
}

// commit sends in a transaction, for which the broker syncs its journal once.
func (q *Queue) commit(ctx context.Context, parcels []parcel) error {
	return q.sender.use(ctx, func(ctx context.Context, s *session) error {
		return s.do(ctx, func() error {
			tx, err := s.conn.BeginWithError()
			if err != nil {
				return err
			}
			for _, p := range parcels {
				if err := tx.Send(destination(p.queue), "application/json", p.body, with("persistent", "true"), with(p.headers...)); err != nil {
					return err
				}
			}
			return tx.CommitWithReceipt()
		})
	})
}

// replace sends the parcels in place of messages that a session has received. If it cannot, it ends
// the session, which is the only way to hand them back.
func (q *Queue) replace(ctx context.Context, s *session, messages []*stomp.Message, parcels ...parcel) error {
	if !s.alive() {
		return context.Cause(s.life) // The broker has taken them back already.
	}
	if err := q.send(ctx, parcels...); err != nil {
		s.end(err)
		return err
	}
	return s.ack(ctx, messages...)
}
