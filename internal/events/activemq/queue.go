// Package activemq owns the event queue on ActiveMQ Classic, over STOMP. Each consumer has a queue of
// messages that are ready and one of retries that are not yet due, and a site has one of dead letters.
// A message moves between them by a durable send and then an acknowledgement, so a failure can
// repeat it but not lose it.
package activemq

import (
	"context"
	"errors"
	"log/slog"
	"sync"

	"tidings/internal/backend"
	"tidings/internal/config"
)

// Queue implements events.Queue.
type Queue struct {
	names  names
	dialer *dialer
	stop   context.CancelFunc
	sender *line // Apart from the inboxes, where a receipt would wait behind deliveries.
	gauge  *gauge

	mu      sync.Mutex
	inboxes map[string]*inbox // By consumer.
}

// Open returns a site's queue, which connects when it is first used. Depth counts the messages of
// the consumers named here.
func Open(settings config.ActiveMQ, site string, consumers []string, log *slog.Logger) (*Queue, error) {
	if len(settings.Addresses) == 0 {
		return nil, errors.New("ActiveMQ needs at least one address")
	}
	secure, err := settings.TLS.Load()
	if err != nil {
		return nil, err
	}
	life, stop := context.WithCancel(context.Background())
	q := &Queue{
		names:   names("tidings." + site),
		dialer:  &dialer{settings: settings, secure: secure, log: log, life: life},
		stop:    stop,
		inboxes: map[string]*inbox{},
	}
	q.sender, q.gauge = newLine(q.dialer.dial), newGauge(q.dialer, q.names, consumers)
	return q, nil
}

// Ping checks that a broker answers.
func (q *Queue) Ping(ctx context.Context) error { return down(q.commit(ctx, nil)) }

// Close disconnects. Messages that are not settled go back to their queues.
func (q *Queue) Close() error {
	defer q.stop()
	var closing sync.WaitGroup
	closing.Go(q.sender.close)
	closing.Go(q.gauge.line.close)
	q.mu.Lock()
	for _, in := range q.inboxes {
		closing.Go(in.line.close)
	}
	q.mu.Unlock()
	closing.Wait()
	return nil
}

// names is the prefix of a site's queues.
type names string

func (n names) ready(consumer string) string   { return string(n) + ".ready." + consumer }
func (n names) delayed(consumer string) string { return string(n) + ".delayed." + consumer }
func (n names) dead() string                   { return string(n) + ".dead" }

// destination returns STOMP's name for a queue.
func destination(queue string) string { return "/queue/" + queue }

func down(err error) error {
	if err == nil {
		return nil
	}
	return backend.Down("the event queue", err)
}
