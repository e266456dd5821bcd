package mongodb

import (
	"context"
	"errors"
	"slices"

	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
	"go.mongodb.org/mongo-driver/v2/mongo/readconcern"
	"go.mongodb.org/mongo-driver/v2/x/mongo/driver"
	"go.mongodb.org/mongo-driver/v2/x/mongo/driver/topology"

	"tidings/internal/backend"
)

// inCall marks the context of a call in progress.
type inCall struct{}

// call runs commands once the schema is there, within the time limit.
func (db *DB) call(ctx context.Context, commands func(context.Context) error) error {
	if ctx.Value(inCall{}) != nil {
		return commands(ctx) // The transaction around it has seen to all that.
	}
	if err := db.setup.Load().Ensure(ctx); err != nil {
		return explain(ctx, err)
	}
	limited, cancel := context.WithTimeout(context.WithValue(ctx, inCall{}, true), db.timeout)
	defer cancel()
	return explain(ctx, db.failover.guard(limited, commands))
}

// Transact commits all that work does with the context it is given, or none of it. After a conflict
// work runs again, so it must start afresh and return every error that it meets.
func (db *DB) Transact(ctx context.Context, work func(context.Context) error) error {
	return db.transact(ctx, work, options.Transaction())
}

// TransactOnSnapshot is Transact for work that compares documents, and so must see every shard at one
// moment. That is the latest that its router has heard of, so it may miss what another has just committed.
func (db *DB) TransactOnSnapshot(ctx context.Context, work func(context.Context) error) error {
	return db.transact(ctx, work, options.Transaction().SetReadConcern(readconcern.Snapshot()))
}

func (db *DB) transact(ctx context.Context, work func(context.Context) error, opts *options.TransactionOptionsBuilder) error {
	return db.call(ctx, func(ctx context.Context) error {
		session, err := db.database.Client().StartSession()
		if err != nil {
			return err
		}
		defer session.EndSession(ctx)
		_, err = session.WithTransaction(ctx, func(ctx context.Context) (any, error) {
			err := work(ctx)
			// The driver would take these for passing faults, and keep trying.
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			if absent, ok := errors.AsType[topology.ServerSelectionError](err); ok {
				return nil, absent
			}
			return nil, err
		}, opts)
		return err
	})
}

// explain turns an outage into the error that callers are shown.
func explain(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(ctx.Err(), context.Canceled):
		return ctx.Err()
	case unreachable(err) || unable(err) || errors.Is(err, errLaterFormat):
		return backend.Down("the database", err)
	default:
		return err
	}
}

func unreachable(err error) bool {
	var pool driver.RetryablePoolError
	return mongo.IsTimeout(err) || mongo.IsNetworkError(err) || errors.Is(err, mongo.ErrClientDisconnected) ||
		errors.As(err, &topology.ServerSelectionError{}) || errors.As(err, &topology.ConnectionError{}) || errors.As(err, &pool)
}

// unable reports whether the server answered that it cannot serve for now.
func unable(err error) bool {
	refusal, ok := errors.AsType[mongo.ServerError](err)
	if !ok {
		return false
	}
	labels := []string{"TransientTransactionError", "UnknownTransactionCommitResult", "RetryableWriteError", "SystemOverloadedError"}
	codes := []int{
		6, 7, 89, 133, 9001, // A router cannot reach a shard.
		24, 262, // It waited too long.
		snapshotTooOld, 246, // It no longer has the snapshot, or not yet.
		64, 100, 134, // There is no majority.
		91, 11600, // It is shutting down.
		189, 10107, 11602, 13435, 13436, // It is not the primary.
	}
	return slices.ContainsFunc(labels, refusal.HasErrorLabel) || slices.ContainsFunc(codes, refusal.HasErrorCode)
}
