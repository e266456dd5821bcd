package mongo

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"tidings/internal/id"
	"tidings/internal/live"
	"tidings/internal/mongodb"
	"tidings/subgraphs/feed"
)

const (
	headID    = "feed"
	trimBatch = 1000
)

var errNoHead = errors.New("the feed's log has lost its head document")

type logHead struct {
	ID       string    `bson:"_id"`
	Epoch    string    `bson:"epoch"`
	Trimmed  int64     `bson:"trimmed"`  // The highest sequence that has been dropped.
	Sequence int64     `bson:"sequence"` // Every change up to this one is stored.
	Pending  []pending `bson:"pending"`  // What comes next, in order.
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
	At       time.Time       `bson:"-"` // What holds it has that.
}

func bySequence() mongodb.Index { return mongodb.Index{"sequence"} }
func byActor() mongodb.Index    { return mongodb.Index{"actor", "sequence"} }

// readHead leaves out what is pending.
func (s *Store) readHead(ctx context.Context) (logHead, error) {
	heads, err := s.head.Find(ctx, bson.M{"_id": headID}, options.Find().SetProjection(bson.M{"pending": 0}))
	if len(heads) == 0 {
		return logHead{}, cmp.Or(err, errNoHead)
	}
	return heads[0], nil
}

// Head implements feed.Log.
func (s *Store) Head(ctx context.Context) (live.Mark, error) {
	head, err := s.readHead(ctx)
	return live.Mark{Epoch: head.Epoch, Sequence: head.Sequence}, err
}

// Read implements feed.Log.
func (s *Store) Read(ctx context.Context, actors []id.ID, after, upTo int64, limit int) ([]feed.Change, error) {
	// A live stream is only a few changes behind, and reading those costs less than seeking each actor.
	index := byActor()
	if upTo-after <= int64(len(actors)) {
		index = bySequence()
	}
	return s.changesAfter(ctx, after, bson.M{"actor": mongodb.In(actors), "sequence": bson.M{"$gt": after, "$lte": upTo}},
		mongodb.First(limit, "sequence").SetHint(index.Keys()))
}

// ReadAll implements feed.Log.
func (s *Store) ReadAll(ctx context.Context, after, upTo int64) ([]feed.Change, error) {
	return s.changesAfter(ctx, after, bson.M{"sequence": bson.M{"$gt": after, "$lte": upTo}}, options.Find().SetSort(bySequence().Keys()))
}

// Latest implements feed.Log.
func (s *Store) Latest(ctx context.Context, actor id.ID, limit int) ([]feed.Change, error) {
	return s.changesAfter(ctx, math.MaxInt64, bson.M{"actor": actor},
		options.Find().SetSort(bson.M{"sequence": -1}).SetLimit(int64(limit)).SetHint(byActor().Keys()))
}

func (s *Store) changesAfter(ctx context.Context, after int64, filter bson.M, order *options.FindOptionsBuilder) ([]feed.Change, error) {
	stored, err := s.changes.Find(ctx, filter, order)
	if err != nil {
		return nil, err
	}
	// Looking afterwards also catches a trim that ran during the read.
	if head, err := s.readHead(ctx); err != nil || after < head.Trimmed {
		return nil, cmp.Or(err, live.ErrTrimmed)
	}
	changes := make([]feed.Change, len(stored))
	for i, c := range stored {
		c.Change.At = c.AppendedAt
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
