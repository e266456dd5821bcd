package activemq

import (
	"context"
	"strconv"
	"time"

	"github.com/go-stomp/stomp/v3"
)

// A retry waits in a queue, and not in the broker's scheduler, whose jobs can be counted only by
// fetching those of every site. Workers hold it unacknowledged until it is due.
const (
	dueHeader = "due" // In Unix milliseconds.
	// heldRetries is how many a worker holds for a consumer. Any more wait their turn, and may be late.
	heldRetries = 10_000
)

func (q *Queue) delayedParcel(consumer string, body []byte, attempt int, due time.Time) parcel {
	return parcel{q.names.delayed(consumer), body, []string{
		attemptHeader, strconv.Itoa(attempt), dueHeader, strconv.FormatInt(due.UnixMilli(), 10),
	}}
}

// watchDelayed moves a consumer's retries to its ready queue as they fall due, while the session lasts.
func (q *Queue) watchDelayed(ctx context.Context, s *session, consumer string) error {
	delayed, err := s.subscribe(ctx, destination(q.names.delayed(consumer)), stomp.AckClientIndividual, heldRetries)
	if err == nil {
		go q.release(s, consumer, delayed)
	}
	return err
}

func (q *Queue) release(s *session, consumer string, delayed <-chan *stomp.Message) {
	due := make(chan *stomp.Message, heldRetries)
	timers := map[*stomp.Message]*time.Timer{}
	for {
		select {
		case message := <-delayed:
			at, _ := strconv.ParseInt(message.Header.Get(dueHeader), 10, 64)
			timers[message] = time.AfterFunc(time.Until(time.UnixMilli(at)), func() { due <- message })
		case first := <-due:
			messages := gather(first, due, batchSize)
			parcels := make([]parcel, len(messages))
			for i, message := range messages {
				delete(timers, message)
				parcels[i] = q.readyParcel(consumer, message.Body, attemptOf(message))
			}
			_ = q.replace(s.life, s, messages, parcels...) // A failure ends the session, and Receive reports it.
		case <-s.life.Done():
			for _, timer := range timers {
				timer.Stop()
			}
			return
		}
	}
}
