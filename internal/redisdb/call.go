package redisdb

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"

	"tidings/internal/backend"
)

// callTimeout is the longest that a silent server holds a caller up. Later calls fail at once.
const callTimeout = 2 * time.Second

// Pipeline sends the commands that queue adds in one round trip, to all nodes at once. Each command
// may touch only one key, and none may answer nil. Scripts go by EVAL, since a server that has lost
// them would cost EVALSHA a second trip.
func (db *DB) Pipeline(ctx context.Context, queue func(redis.Pipeliner)) error {
	return db.call(ctx, "pipeline", func(ctx context.Context) error {
		pipe := db.client.Pipeline()
		queue(pipe)
		_, err := pipe.Exec(ctx)
		return err
	})
}

// Ping checks that the channel is connected, and that every master answers.
func (db *DB) Ping(ctx context.Context) error { return db.call(ctx, "ping", db.pingMasters) }

func (db *DB) pingMasters(ctx context.Context) error {
	if cluster, ok := db.client.(*redis.ClusterClient); ok {
		return cluster.ForEachMaster(ctx, func(ctx context.Context, node *redis.Client) error { return node.Ping(ctx).Err() })
	}
	return db.client.Ping(ctx).Err()
}

// call makes one round trip, unless the link is down. One that finds an outage takes the link down.
func (db *DB) call(ctx context.Context, operation string, trip func(context.Context) error) error {
	select {
	case <-db.tried:
	case <-ctx.Done():
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	current := db.link.Load()
	if cause := current.failure(); cause != nil {
		return down(cause)
	}
	ended := db.observer.Start(ctx, operation, "")
	// Detached, so that an impatient caller is not mistaken for an outage.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), callTimeout)
	defer cancel()
	err := trip(ctx)
	ended(err)
	switch {
	case err == nil:
		return nil
	case isOutage(err):
		current.end(err)
		return down(err)
	default:
		return fmt.Errorf("redis: %w", err)
	}
}

func down(cause error) error { return backend.Down("the cache", cause) }

// isOutage tells a server that cannot serve from one that has refused a command.
func isOutage(err error) bool {
	_, answered := errors.AsType[redis.Error](err)
	return !answered || redis.IsLoadingError(err) || redis.IsClusterDownError(err) || redis.IsMasterDownError(err) ||
		redis.IsReadOnlyError(err) || redis.IsTryAgainError(err) || redis.IsMaxClientsError(err) || redis.HasErrorPrefix(err, "BUSY")
}
