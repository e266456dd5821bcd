package mongodb

import (
	"context"
	"errors"
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"tidings/internal/backup"
	"tidings/internal/id"
	"tidings/internal/idempotency"
)

// These keep each command well within a call's time limit.
const (
	walkPage  = 1000
	loadChunk = 500
)

// Keyed is a document of a type that leaves out its _id.
type Keyed[D any] struct {
	Key      string `bson:"_id"`
	Document D      `bson:",inline"`
}

// As returns a collection with its documents read as another type.
func As[E, D any](c Collection[D]) Collection[E] { return Collection[E](c) }

// Pages visits all the documents in the order of their _ids. Each page is a call of its own, so no cursor outlasts the time limit.
func (c Collection[D]) Pages(ctx context.Context, visit func([]D) error) error {
	for filter := (bson.M{}); ; {
		var documents []D
		var last struct {
			ID any `bson:"_id"`
		}
		err := c.db.call(ctx, func(ctx context.Context) error {
			cursor, err := c.collection.Find(ctx, filter, First(walkPage, "_id").SetBatchSize(walkPage))
			if err != nil {
				return err
			}
			defer cursor.Close(ctx)
			for cursor.Next(ctx) {
				var document D
				if err := errors.Join(cursor.Decode(&document), cursor.Decode(&last)); err != nil {
					return err
				}
				documents = append(documents, document)
			}
			return cursor.Err()
		})
		if len(documents) == 0 || err != nil {
			return err
		}
		if err := visit(documents); err != nil {
			return err
		}
		filter = bson.M{"_id": bson.M{"$gt": last.ID}}
	}
}

// Put adds those of the documents whose _ids are free.
func (c Collection[D]) Put(ctx context.Context, documents []D) error {
	return inChunks(documents, func(some []D) error { return c.put(ctx, some) })
}

func inChunks[T any](all []T, write func([]T) error) error {
	for some := range slices.Chunk(all, loadChunk) {
		if err := write(some); err != nil {
			return err
		}
	}
	return nil
}

func (c Collection[D]) put(ctx context.Context, documents []D) error {
	return c.db.call(ctx, func(ctx context.Context) error {
		_, err := c.collection.InsertMany(ctx, documents, options.InsertMany().SetOrdered(false))
		refusal, ok := errors.AsType[mongo.BulkWriteException](err)
		other := func(e mongo.BulkWriteError) bool { return !mongo.IsDuplicateKeyError(e.WriteError) }
		if ok && refusal.WriteConcernError == nil && !slices.ContainsFunc(refusal.WriteErrors, other) {
			return nil
		}
		return err
	})
}

// Table returns the records that are the documents of a collection, one for one.
func Table[R, D any](c Collection[D], kind backup.Kind[R], record func(D) R, document func(R) D) backup.Table[R] {
	return Some(c, kind, func(d D) []R { return []R{record(d)} }, document)
}

// Some is Table for a collection in which a document can hold no record of the kind.
func Some[R, D any](c Collection[D], kind backup.Kind[R], records func(D) []R, document func(R) D) backup.Table[R] {
	return backup.Table[R]{Kind: kind, Dump: Dump(c, records), Load: func(ctx context.Context, records []R) error {
		return c.Put(ctx, backup.Map(records, document))
	}}
}

// Dump returns the Dump of a table whose records are found in the documents of a collection.
func Dump[R, D any](c Collection[D], records func(D) []R) func(context.Context, func(R) error) error {
	return func(ctx context.Context, emit func(R) error) error {
		return c.Pages(ctx, func(documents []D) error {
			for _, record := range slices.Concat(backup.Map(documents, records)...) {
				if err := emit(record); err != nil {
					return err
				}
			}
			return nil
		})
	}
}

// Table returns the keys as records.
func (k Keys) Table(kind backup.Kind[backup.IdempotencyKey]) backup.Table[backup.IdempotencyKey] {
	return Table(k.claims, kind, func(c claim) backup.IdempotencyKey {
		account, key, _ := strings.Cut(c.Key, "/")
		return backup.IdempotencyKey{AccountID: id.ID(account), Key: key, MadeID: c.Made}
	}, func(r backup.IdempotencyKey) claim {
		return claim{Key: claimOf(r.AccountID, idempotency.Key(r.Key)), Made: r.MadeID}
	})
}
