package mongodb

import (
	"context"
	"errors"
	"sync"

	"go.mongodb.org/mongo-driver/v2/event"
	"go.mongodb.org/mongo-driver/v2/x/mongo/driver"

	"tidings/internal/backend"
)

// The codes of refusals that racing writers get, and then try again.
const writeConflict, duplicateKey = 112, 11000

// monitor reports the commands that callers cause, other than those that fetch more of a result.
func monitor(observer backend.Observer) *event.CommandMonitor {
	var running sync.Map // A backend.Ended for each request's number.
	end := func(request int64, failure error) {
		if ended, ok := running.LoadAndDelete(request); ok {
			ended.(backend.Ended)(failure)
		}
	}
	return &event.CommandMonitor{
		Started: func(ctx context.Context, command *event.CommandStartedEvent) {
			if ctx.Value(inCall{}) != nil && command.CommandName != "getMore" {
				collection, _ := command.Command.Lookup(command.CommandName).StringValueOK()
				running.Store(command.RequestID, observer(ctx, command.CommandName, collection))
			}
		},
		Succeeded: func(_ context.Context, command *event.CommandSucceededEvent) { end(command.RequestID, nil) },
		Failed: func(_ context.Context, command *event.CommandFailedEvent) {
			if refusal, ok := errors.AsType[driver.Error](command.Failure); ok && (refusal.Code == writeConflict || refusal.Code == duplicateKey) {
				end(command.RequestID, nil)
			} else {
				end(command.RequestID, command.Failure)
			}
		},
	}
}
