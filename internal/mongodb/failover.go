package mongodb

import (
	"context"
	"errors"
	"sync/atomic"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/event"

	"tidings/internal/backend"
)

var errFailedOver = errors.New("the primary changed during the call")

// failover keeps reads from going back in time. A new primary has every acknowledged write, but its majority
// reads leave the last of them out until a write of its own has reached a majority.
type failover struct {
	write   func(context.Context) error // Any that waits for a majority.
	current atomic.Pointer[term]
}

// term is one primary's time in office.
type term struct {
	election bson.ObjectID
	caughtUp *backend.Setup
}

// monitor hears of a primary before the driver sends it a command.
func (f *failover) monitor() *event.ServerMonitor {
	return &event.ServerMonitor{ServerDescriptionChanged: func(change *event.ServerDescriptionChangedEvent) {
		election := change.NewDescription.ElectionID
		if current := f.current.Load(); !election.IsZero() && (current == nil || current.election != election) {
			f.current.Store(&term{election, backend.NewSetup(f.write)})
		}
	}}
}

// guard runs commands once the primary has caught up. If there is another by their end, the driver may have
// repeated a read there, so they fail, like a write whose answer was lost. A router tells of no primary.
func (f *failover) guard(ctx context.Context, commands func(context.Context) error) error {
	began := f.current.Load()
	if began != nil {
		if err := began.caughtUp.Ensure(ctx); err != nil {
			return err
		}
	}
	err := commands(ctx)
	if f.current.Load() != began {
		return backend.Down("the database", errFailedOver)
	}
	return err
}
