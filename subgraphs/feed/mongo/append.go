package mongo

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/mongodb"
	"tidings/subgraphs/feed"
)

// pending is a batch of changes that has its place in the log, and may not be stored yet.
type pending struct {
	ID      string   `bson:"id"`
	Changes []change `bson:"changes"`
}

// Append implements feed.Log.
func (s *Store) Append(ctx context.Context, at time.Time, changes []feed.Change) error {
	stored := make([]change, len(changes))
	for i, c := range changes {
		stored[i] = change{Change: numbered(c), AppendedAt: at}
	}
	return s.batches.Add(ctx, stored...)
}

// appendBatch queues changes in the head document, which numbers them, and then publishes all that is
// queued, whoever queued it. A transaction would be simpler, but a process that died in one would
// keep the head locked, and every feed still, until the server gave up on it.
func (s *Store) appendBatch(ctx context.Context, changes []change) error {
	for {
		head, queued, err := s.enqueue(ctx, changes)
		if err != nil {
			return err
		}
		if err := s.publish(ctx, head); queued || err != nil {
			return err
		}
	}
}

// enqueue returns the head as it then stands. It leaves the changes out if eight batches are
// waiting, which bounds the document and the work of publishing it.
func (s *Store) enqueue(ctx context.Context, changes []change) (head logHead, queued bool, err error) {
	head, queued, err = s.head.Modify(ctx, bson.M{"_id": headID, "pending.7": bson.M{"$exists": false}},
		bson.M{"$push": bson.M{"pending": pending{ID: rand.Text(), Changes: changes}}})
	if queued || err != nil {
		return head, queued, err
	}
	head, found, err := s.head.One(ctx, bson.M{"_id": headID})
	if !found {
		err = cmp.Or(err, errNoHead)
	}
	return head, false, err
}

// publish stores the pending changes, and only then lets readers up to them. Processes that do this
// at once write the same numbers in the same order. A repeated key leaves its number unused.
func (s *Store) publish(ctx context.Context, head logHead) error {
	var batches []string
	var updates []mongodb.Update
	for _, batch := range head.Pending {
		batches = append(batches, batch.ID)
		for _, c := range batch.Changes {
			c.Change.Sequence = head.Sequence + int64(len(updates)) + 1
			updates = append(updates, mongodb.Update{Filter: bson.M{"_id": c.Change.Key}, Change: bson.M{"$setOnInsert": c}, Upsert: true})
		}
	}
	if err := s.changes.Update(ctx, updates...); err != nil {
		return err
	}
	return s.head.Update(ctx, mongodb.Update{Filter: bson.M{"_id": headID}, Change: bson.M{
		"$max":  bson.M{"sequence": head.Sequence + int64(len(updates))},
		"$pull": bson.M{"pending": bson.M{"id": mongodb.In(batches)}},
	}})
}
