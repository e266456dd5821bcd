// Package redis owns the bus between a site's processes. Signals share a channel with the cache's
// invalidations, so a watcher that is woken after a write no longer finds the old value cached.
package redis

import (
	"context"

	"tidings/internal/bus"
	"tidings/internal/redisdb"
)

const signals redisdb.Subject = "signal"

// Bus implements bus.Bus.
type Bus struct {
	db    *redisdb.DB
	local *bus.Local
	stops []func()
}

// New returns the process's end of the bus.
func New(db *redisdb.DB) *Bus {
	local := bus.NewLocal()
	return &Bus{db: db, local: local, stops: []func(){
		db.Listen(signals, func(topics []string) { _ = local.Signal(context.Background(), topics...) }),
		db.Listen(redisdb.NewEpoch, func([]string) { local.WakeAll() }),
	}}
}

// Signal implements bus.Bus. It succeeds without Redis too: the new epoch that follows a failure
// wakes every watcher of the other processes.
func (b *Bus) Signal(ctx context.Context, topics ...string) error {
	err := b.local.Signal(ctx, topics...)
	_ = b.db.Publish(ctx, signals, topics)
	return err
}

// Watch implements bus.Bus.
func (b *Bus) Watch(bell bus.Ringer, topics ...string) (stop func()) {
	return b.local.Watch(bell, topics...)
}

// Task implements bus.Bus.
func (b *Bus) Task(run func()) *bus.Task { return b.local.Task(run) }

// Close stops hearing the other processes. It leaves the DB open.
func (b *Bus) Close() error {
	for _, stop := range b.stops {
		stop()
	}
	return nil
}
