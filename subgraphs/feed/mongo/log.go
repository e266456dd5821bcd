package mongo

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/subgraphs/feed"
)

const (
	headID    = "feed"
	trimBatch = 1000
)

var errNoHead = errors.New("the feed's log has lost its head document")

type logHead struct {
	ID       string `bson:"_id"`
	Epoch    string `bson:"epoch"`
	Sequence int64  `bson:"sequence"`
	Trimmed  int64  `bson:"trimmed"` // The highest sequence that has been dropped.
}

type change struct {
	Change     numbered  `bson:",inline"`
	AppendedAt time.Time `bson:"appendedAt"`
}

// numbered is the stored form of feed.Change.
type numbered struct {
	Sequence int64           `bson:"sequence"`
	Key      string          `bson:"_id"`
	Kind     feed.ChangeKind `bson:"kind"`
	ActorID  id.ID           `bson:"actor"`
	PostID   id.ID           `bson:"post"`
}

func bySequence() mongodb.Index { return mongodb.Index{"sequence"} }
func byActor() mongodb.Index    { return mongodb.Index{"actor", "sequence"} }

// Append implements feed.Log.
func (s *Store) Append(ctx context.Context, at time.Time, changes []feed.Change) error {
	stored := make([]change, len(changes))
	for i, c := range changes {
		stored[i] = change{Change: numbered(c), AppendedAt: at}
	}
	return s.batches.add(ctx, stored)
}

// number stores changes in the transaction that raises the head. Two such transactions conflict, so
// numbers follow the order of commits. A change that is there already leaves its number unused.
func (s *Store) number(ctx context.Context, changes []change) error {
	return s.db.Transact(ctx, func(ctx context.Context) error {
		head, found, err := s.head.Modify(ctx, bson.M{"_id": headID}, bson.M{"$inc": bson.M{"sequence": len(changes)}})
		if !found {
			return cmp.Or(err, errNoHead)
		}
		updates := make([]mongodb.Update, len(changes))
		for i, c := range changes {
			c.Change.Sequence = head.Sequence - int64(len(changes)-1-i)
			updates[i] = mongodb.Update{Filter: bson.M{"_id": c.Change.Key}, Change: bson.M{"$setOnInsert": c}, Upsert: true}
		}
		return s.changes.Update(ctx, updates...)
	})
}

func (s *Store) readHead(ctx context.Context) (logHead, error) {
	head, found, err := s.head.One(ctx, bson.M{"_id": headID})
	if !found {
		return head, cmp.Or(err, errNoHead)
	}
	return head, nil
}

// Head implements feed.Log.
func (s *Store) Head(ctx context.Context) (feed.Mark, error) {
	head, err := s.readHead(ctx)
	return feed.Mark{Epoch: head.Epoch, Sequence: head.Sequence}, err
}

// Read implements feed.Log.
func (s *Store) Read(ctx context.Context, actors []id.ID, after, upTo int64, limit int) ([]feed.Change, error) {
	// A live stream is only a few changes behind, and reading those costs less than seeking each actor.
	index := byActor()
	if upTo-after <= int64(len(actors)) {
		index = bySequence()
	}
	stored, err := s.changes.Find(ctx, bson.M{"actor": mongodb.In(actors), "sequence": bson.M{"$gt": after, "$lte": upTo}},
		mongodb.First(limit, "sequence").SetHint(index.Keys()))
	if err != nil {
		return nil, err
	}
	// Looking afterwards also catches a trim that ran during the read.
	if head, err := s.readHead(ctx); err != nil || after < head.Trimmed {
		return nil, cmp.Or(err, feed.ErrTrimmed)
	}
	changes := make([]feed.Change, len(stored))
	for i, c := range stored {
		changes[i] = feed.Change(c.Change)
	}
	return changes, nil
}

// Trim implements feed.Log. Readers are told of each batch before it goes.
func (s *Store) Trim(ctx context.Context, before time.Time) error {
	for {
		old, err := s.changes.Find(ctx, bson.M{"sequence": bson.M{"$gt": 0}}, mongodb.First(trimBatch, "sequence"))
		if kept := slices.IndexFunc(old, func(c change) bool { return !c.AppendedAt.Before(before) }); kept >= 0 {
			old = old[:kept]
		}
		if len(old) == 0 || err != nil {
			return err
		}
		last := old[len(old)-1].Change.Sequence
		if err := s.head.Update(ctx, mongodb.Update{Filter: bson.M{"_id": headID}, Change: bson.M{"$max": bson.M{"trimmed": last}}}); err != nil {
			return err
		}
		if err := s.changes.Delete(ctx, bson.M{"sequence": bson.M{"$lte": last}}); err != nil {
			return err
		}
	}
}
