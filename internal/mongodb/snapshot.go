package mongodb

import (
	"context"

	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
)

// Snapshot has the reads that use the context it gives see one moment. Without it, even one query
// can see half of a transaction that commits while it runs.
func (db *DB) Snapshot(ctx context.Context, reads func(context.Context) error) error {
	return db.call(ctx, func(ctx context.Context) error {
		session, err := db.database.Client().StartSession(options.Session().SetSnapshot(true))
		if err != nil {
			return err
		}
		defer session.EndSession(ctx)
		return reads(mongo.NewSessionContext(ctx, session))
	})
}
