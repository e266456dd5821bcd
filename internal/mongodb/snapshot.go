package mongodb

import (
	"context"
	"errors"

	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
)

const snapshotTooOld = 239

// Snapshot has the reads that use the context it gives see one moment. Without it, even one query
// can see half of a transaction that commits while it runs.
//
// reads may run twice. An idle server's latest moment can be ten seconds old, and one that keeps
// less history than that drops it at the next write.
func (db *DB) Snapshot(ctx context.Context, reads func(context.Context) error) error {
	return db.call(ctx, func(ctx context.Context) error {
		err := db.atOneMoment(ctx, reads)
		if refusal, ok := errors.AsType[mongo.ServerError](err); ok && refusal.HasErrorCode(snapshotTooOld) {
			return db.atOneMoment(ctx, reads)
		}
		return err
	})
}

func (db *DB) atOneMoment(ctx context.Context, reads func(context.Context) error) error {
	session, err := db.database.Client().StartSession(options.Session().SetSnapshot(true))
	if err != nil {
		return err
	}
	defer session.EndSession(ctx)
	return reads(mongo.NewSessionContext(ctx, session))
}
