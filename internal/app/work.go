package app

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"tidings/internal/cache"
	"tidings/internal/events"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/users"
)

const sweepInterval = 10 * time.Minute

// background starts the relays, the saving of usage and a worker for each consumer given. They read past
// the cache, since what they derive lasts. stop ends them and waits.
func (a *App) background(ctx context.Context, consumers []events.Consumer) (stop func()) {
	ctx, cancel := context.WithCancel(cache.Bypass(context.WithoutCancel(ctx)))
	var running sync.WaitGroup
	for _, outbox := range a.stores.outboxes {
		running.Go(func() { events.Relay(ctx, a.Log, outbox, a.stores.queue, a.consumers) })
	}
	running.Go(func() { a.services.partners.KeepUsage(ctx) })
	if len(consumers) > 0 {
		for _, consumer := range consumers {
			w := events.Worker{Queue: a.stores.queue, Consumer: consumer.Then(a.services.personal.Notice), Retries: events.DefaultRetries(), Log: a.Log}
			w.Observer = a.telemetry.Consumer(consumer.Name)
			running.Go(func() { w.Run(ctx) })
		}
		running.Go(func() { a.sweep(ctx) })
		running.Go(func() { a.services.personal.Run(ctx) })
	}
	// Like mail, deliveries need settings that a command may lack. Nor should a command start a round.
	if slices.ContainsFunc(consumers, func(c events.Consumer) bool { return c.Name == users.Mailer }) {
		running.Go(func() { a.services.deliveries.Run(ctx, a.services.senders()) })
		running.Go(func() { a.keepSuggestions(ctx) })
	}
	return func() {
		cancel()
		running.Wait()
	}
}

// Sweep drops what has expired, and encrypts what is not under the current key.
func (a *App) Sweep(ctx context.Context) error {
	return errors.Join(
		a.services.users.Sweep(ctx), a.reseal(ctx), a.services.partners.Sweep(ctx), a.services.feed.Sweep(ctx),
		a.services.personal.Sweep(ctx), a.sweepOAuth(ctx), a.sweepUploads(ctx), a.services.notifications.Sweep(ctx),
		a.services.deliveries.Sweep(ctx), a.services.push.Sweep(ctx), a.services.search.Sweep(ctx), a.services.analytics.Sweep(ctx),
	)
}

// sweep does so now and at intervals.
func (a *App) sweep(ctx context.Context) {
	for ctx.Err() == nil {
		if err := a.Sweep(ctx); err != nil && ctx.Err() == nil {
			a.Log.WarnContext(ctx, "cannot finish the upkeep of the stores", "error", err)
		}
		select {
		case <-time.After(sweepInterval):
		case <-ctx.Done():
		}
	}
}

// reseal also clears the files of what the values were before, which may be plain. It empties their
// logs even if nothing has changed, in case a process died before it could.
func (a *App) reseal(ctx context.Context) error {
	upkeep := (*sqlitedb.DB).Truncate
	changed := func(int) { upkeep = (*sqlitedb.DB).Scrub }
	err := errors.Join(a.services.users.Reseal(ctx, changed), a.services.deliveries.Reseal(ctx, changed))
	return errors.Join(err, a.stores.eachFile(ctx, upkeep))
}

// Settle waits until the workers have handled every event, telling remaining how many are left.
func (a *App) Settle(ctx context.Context, remaining func(int)) error {
	for wait := 5 * time.Millisecond; ; wait = min(2*wait, 500*time.Millisecond) {
		backlog, err := events.Backlog(ctx, a.stores.queue, a.stores.outboxes)
		if err != nil {
			return err
		}
		if remaining(backlog); backlog == 0 {
			return nil
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
