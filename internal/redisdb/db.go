// Package redisdb owns a process's connection to Redis: the client, the site's key names, one ordered
// channel to the site's other processes, and knowing whether that channel is being heard.
package redisdb

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
	"github.com/redis/go-redis/v9/maintnotifications"

	"tidings/internal/backend"
	"tidings/internal/config"
)

// DB is one site's share of a Redis server or cluster.
type DB struct {
	client   redis.UniversalClient
	site     string
	self     string // Tells this process's messages from the others'.
	log      *slog.Logger
	observer backend.Observer

	link      atomic.Pointer[link] // The latest, which may have ended.
	listeners sync.Map             // Its keys are *listener.
	tried     chan struct{}        // Closed once the first link is up, or has failed.
	stop      context.CancelFunc
	running   sync.WaitGroup
}

// Open returns at once, and connects in the background for as long as the DB is open. The observer, unless
// it is nil, is told of each round trip that a caller causes.
func Open(settings config.Redis, site string, log *slog.Logger, observer backend.Observer) (*DB, error) {
	client, err := NewClient(settings, site)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	db := &DB{client: client, site: site, self: rand.Text(), log: log, observer: observer, tried: make(chan struct{}), stop: stop}
	db.running.Go(func() { db.stayLinked(ctx) })
	return db, nil
}

// NewClient returns the bare driver, whose connections show the name in CLIENT LIST.
func NewClient(settings config.Redis, name string) (redis.UniversalClient, error) {
	secure, err := settings.TLS.Load()
	if err != nil {
		return nil, fmt.Errorf("redis: %w", err)
	}
	logging.Disable() // The driver has one logger for the whole process. A DB reports outages itself.
	return redis.NewUniversalClient(&redis.UniversalOptions{
		Addrs:            settings.Addresses,
		IsClusterMode:    settings.Cluster,
		MasterName:       settings.SentinelMaster,
		SentinelPassword: settings.SentinelPassword,
		Username:         settings.Username,
		Password:         settings.Password,
		TLSConfig:        secure,
		ClientName:       name,
		Protocol:         2,

		// Every caller has a store to fall back on, so failing soon beats trying again.
		MaxRetries:            -1,
		DialerRetries:         1,
		DialTimeout:           callTimeout,
		ContextTimeoutEnabled: true,

		MaintNotificationsConfig: &maintnotifications.Config{Mode: maintnotifications.ModeDisabled},
	}), nil
}

// Key returns the site's key of that name.
func (db *DB) Key(name string) string { return db.site + ":" + name }

// Close disconnects.
func (db *DB) Close() error {
	db.stop()
	db.running.Wait()
	return db.client.Close()
}
