// Package mongodb owns a site's connection to MongoDB: its settings, set-up, transactions and
// outages, and the shapes of query that the stores share.
package mongodb

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
	"go.mongodb.org/mongo-driver/v2/mongo/readconcern"
	"go.mongodb.org/mongo-driver/v2/mongo/readpref"
	"go.mongodb.org/mongo-driver/v2/mongo/writeconcern"

	"tidings/internal/backend"
	"tidings/internal/config"
)

// The URI's serverSelectionTimeoutMS and timeoutMS replace these.
const (
	selectionTimeout = 3 * time.Second
	callTimeout      = 10 * time.Second
)

// DB is one site's database.
type DB struct {
	database *mongo.Database
	timeout  time.Duration
	failover *failover

	mu           sync.Mutex
	steps, seeds []step
	shardKeys    map[string]string // By collection. One that is not to be sharded has the empty key.
	setup        atomic.Pointer[backend.Setup]
}

// Open returns the site's database without waiting for the server. The observer, which may be nil, is
// told of each command that a caller causes, other than those that fetch more of a result.
func Open(settings config.Mongo, site string, observer backend.Observer) (*DB, error) {
	name := cmp.Or(strings.TrimSpace(settings.Database), site)
	if slices.Contains([]string{"admin", "config", "local"}, name) {
		return nil, fmt.Errorf("MongoDB keeps the database %q for itself: give another name in --mongo-database", name)
	}
	if len(name) > 63 || strings.ContainsAny(name, `/\. "$`) {
		return nil, fmt.Errorf(`--mongo-database %q must have at most 63 bytes, no space, and none of / \ . " $`, name)
	}
	secure, err := settings.TLS.Load()
	if err != nil {
		return nil, fmt.Errorf("TLS for MongoDB: %w", err)
	}
	// Majority reads never show what a failover could take back, such as a number in the feed's log.
	opts := options.Client().SetAppName("tidings").SetServerSelectionTimeout(selectionTimeout).SetTimeout(callTimeout).
		ApplyURI(uri(settings)).
		SetWriteConcern(writeconcern.Majority()).SetReadConcern(readconcern.Majority()).SetReadPreference(readpref.Primary()).
		SetBSONOptions(&options.BSONOptions{NilSliceAsEmpty: true, UseJSONStructTags: true})
	if secure != nil {
		opts.SetTLSConfig(secure)
	}
	if observer != nil {
		opts.SetMonitor(monitor(observer))
	}
	var db *DB // The monitor starts before this is set, but only a call writes.
	failover := &failover{write: func(ctx context.Context) error { return db.checkFormat(ctx) }}
	client, err := mongo.Connect(opts.SetServerMonitor(failover.monitor()))
	if err != nil {
		return nil, fmt.Errorf("settings of MongoDB: %w", err)
	}
	db = &DB{database: client.Database(name), failover: failover, timeout: cmp.Or(*opts.Timeout, callTimeout), shardKeys: map[string]string{}}
	db.require()
	return db, nil
}

// uri puts the login in the connection string, where authSource and authMechanism apply to it.
func uri(settings config.Mongo) string {
	if settings.Username == "" {
		return settings.URI
	}
	return strings.Replace(settings.URI, "://", "://"+url.UserPassword(settings.Username, settings.Password).String()+"@", 1)
}

// Ping checks that the primary answers, and that every store opened on the database is set up.
func (db *DB) Ping(ctx context.Context) error {
	return db.call(ctx, func(ctx context.Context) error { return db.database.Client().Ping(ctx, nil) })
}

// Drop deletes the database.
func (db *DB) Drop(ctx context.Context) error {
	return explain(ctx, db.database.Drop(ctx))
}

// Close ends the connections.
func (db *DB) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), selectionTimeout)
	defer cancel()
	return db.database.Client().Disconnect(ctx)
}
