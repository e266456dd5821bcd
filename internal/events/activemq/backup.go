package activemq

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/go-stomp/stomp/v3"

	"tidings/internal/backup"
	"tidings/internal/events"
)

// surelyShown is fewer messages than a broker lets a browser see, by default 400.
const surelyShown = 100

// Backup implements backup.Store. A restored message is due at once, with all its attempts.
func (q *Queue) Backup() backup.Part {
	return backup.Part{Tables: []backup.AnyTable{
		backup.Table[backup.QueuedEvent]{Kind: backup.QueuedEvents, Dump: q.dumpQueued, Load: func(ctx context.Context, records []backup.QueuedEvent) error {
			return q.Send(ctx, backup.Map(records, func(m backup.QueuedEvent) events.Message { return events.Message(m) }))
		}},
		backup.Table[backup.DeadLetter]{Kind: backup.DeadLetters, Dump: q.dumpDead, Load: func(ctx context.Context, records []backup.DeadLetter) error {
			return down(q.send(ctx, backup.Map(records, func(d backup.DeadLetter) parcel {
				body, _ := json.Marshal(d.Event) // It has just been decoded.
				return q.deadParcel(d.Consumer, body, d.Cause)
			})...))
		}},
	}}
}

// dumpQueued browses, since taking messages would keep them from the workers. So it refuses a backlog that it cannot see all of.
func (q *Queue) dumpQueued(ctx context.Context, emit func(backup.QueuedEvent) error) error {
	before, err := q.depths(ctx)
	if err != nil {
		return err
	}
	for _, consumer := range slices.Sorted(maps.Keys(before)) {
		shown := 0
		var failure error
		// A failed message moves to the second, and is back in the first only when it is due.
		for _, queue := range []string{q.names.ready(consumer), q.names.delayed(consumer)} {
			err := q.browse(ctx, queue, math.MaxInt, func(message *stomp.Message) {
				queued := backup.QueuedEvent{Consumer: consumer}
				if shown++; failure == nil && json.Unmarshal(message.Body, &queued.Event) == nil { // No worker could read it either.
					failure = emit(queued)
				}
			})
			if err := cmp.Or(failure, err); err != nil {
				return err
			}
		}
		if shown >= surelyShown && shown < before[consumer] {
			if after, err := q.depths(ctx); err != nil || shown < after[consumer] {
				return cmp.Or(err, fmt.Errorf("%d wait for %s, and ActiveMQ shows only %d: let the workers catch up, or raise the broker's maxBrowsePageSize",
					after[consumer], consumer, shown))
			}
		}
	}
	return nil
}

// depths counts the messages of each consumer that has any.
func (q *Queue) depths(ctx context.Context) (map[string]int, error) {
	depths := map[string]int{}
	err := q.gauge.line.use(ctx, func(ctx context.Context, s *session) error {
		clear(depths)
		_, err := q.gauge.read(ctx, s, func(consumer string, size int) { depths[consumer] += size })
		return err
	})
	maps.DeleteFunc(depths, func(_ string, depth int) bool { return depth == 0 })
	return depths, down(err)
}

// dumpDead buries each letter again, which is the only way to reach them all.
func (q *Queue) dumpDead(ctx context.Context, emit func(backup.DeadLetter) error) error {
	var failure error
	err := q.exhume(ctx, func(l letter) (parcel, bool) {
		if failure == nil {
			failure = emit(backup.DeadLetter{Consumer: l.Consumer, Event: l.deadLetter().Event, Cause: l.Cause})
		}
		return q.deadParcel(l.Consumer, []byte(l.Body), l.Cause), true
	})
	return cmp.Or(failure, err)
}
