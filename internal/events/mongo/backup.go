package mongo

import (
	"context"
	"encoding/json"
	"strings"

	"tidings/internal/backup"
	"tidings/internal/events"
	"tidings/internal/mongodb"
)

// Table returns the outbox's events, for its store's backup. A restored one is any process's to send.
func (o *Outbox) Table(kind backup.Kind[events.Event]) backup.Table[events.Event] {
	own := mongodb.Dump(o.letters, func(l letter) []letter {
		if !strings.HasPrefix(l.Key, o.key("")) {
			return nil
		}
		return []letter{l}
	})
	return backup.Table[events.Event]{
		Kind: kind,
		Dump: func(ctx context.Context, emit func(events.Event) error) error {
			return own(ctx, func(l letter) error {
				var event events.Event
				if err := json.Unmarshal([]byte(l.Event), &event); err != nil {
					return err
				}
				return emit(event)
			})
		},
		Load: func(ctx context.Context, unsent []events.Event) error {
			return o.letters.Put(ctx, backup.Map(unsent, func(event events.Event) letter {
				stored, _ := json.Marshal(event) // It has just been decoded.
				return letter{Key: o.key(event.ID), Event: string(stored)}
			}))
		},
	}
}
