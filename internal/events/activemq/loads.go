package activemq

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/go-stomp/stomp/v3"

	"tidings/internal/events"
)

// Loads implements events.Queue. The oldest is that of the messages which the broker lets a browser see.
func (q *Queue) Loads(ctx context.Context) ([]events.Load, error) {
	sizes := map[string]int{}
	err := q.gauge.line.use(ctx, func(ctx context.Context, s *session) error {
		_, err := q.gauge.read(ctx, s, func(consumer string, size int) { sizes[consumer] += size })
		return err
	})
	if err != nil {
		return nil, down(err)
	}
	maps.DeleteFunc(sizes, func(_ string, size int) bool { return size == 0 })
	var loads []events.Load
	for _, consumer := range slices.Sorted(maps.Keys(sizes)) {
		load := events.Load{Name: consumer, Depth: sizes[consumer]}
		for _, queue := range []string{q.names.ready(consumer), q.names.delayed(consumer)} {
			err := q.browse(ctx, queue, batchSize, func(message *stomp.Message) {
				var event events.Event
				_ = json.Unmarshal(message.Body, &event) // An unreadable one has no age.
				if made := event.ID.Time(); !made.IsZero() && (load.Oldest.IsZero() || made.Before(load.Oldest)) {
					load.Oldest = made
				}
			})
			if err != nil {
				return nil, err
			}
		}
		loads = append(loads, load)
	}
	return loads, nil
}

// browse visits a queue's first messages and leaves them there. The broker shows no more than its maxBrowsePageSize.
func (q *Queue) browse(ctx context.Context, queue string, limit int, visit func(*stomp.Message)) error {
	s, err := q.dialer.dial(ctx)
	if err != nil {
		return down(err)
	}
	defer s.close()
	browsed, err := s.subscribe(ctx, destination(queue), stomp.AckAuto, batchSize, "browser", "true", "selector", markerHeader+" IS NULL")
	if err != nil {
		return down(err)
	}
	for range limit {
		message, err := await(ctx, s, browsed)
		if err != nil || message.Header.Get("browser") == "end" {
			return down(err)
		}
		visit(message)
	}
	return nil
}
