package mongo

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/id"
	"tidings/internal/live"
	"tidings/internal/mongodb"
	"tidings/subgraphs/notifications"
)

const (
	// epochID is the one head that is no recipient's. It names the site's log.
	epochID   = id.ID("epoch")
	trimBatch = 1000
)

type head struct {
	ID       id.ID     `bson:"_id"`
	Epoch    string    `bson:"epoch,omitempty"`
	Trimmed  int64     `bson:"trimmed"`  // The highest sequence that has been dropped.
	Sequence int64     `bson:"sequence"` // Every change up to this one is stored.
	Pending  []pending `bson:"pending"`  // What comes next, in order.
}

// pending is a change that has its place in the log, and may not be stored yet.
type pending struct {
	Batch      string             `bson:"batch"`
	Subject    id.ID              `bson:"subject"`
	Kind       notifications.Kind `bson:"kind"`
	AppendedAt time.Time          `bson:"appendedAt"`
}

type change struct {
	Key         string             `bson:"_id"` // RECIPIENT/SUBJECT
	RecipientID id.ID              `bson:"recipient"`
	Subject     id.ID              `bson:"subject"`
	Kind        notifications.Kind `bson:"kind"`
	Sequence    int64              `bson:"sequence"`
}

// Append implements notifications.Log. It queues the changes in the head, which numbers them. It then
// stores all that is queued, whoever queued it, and only then lets readers up to them. Processes that do
// this at once write the same numbers, and one that dies holds no lock.
func (s *Store) Append(ctx context.Context, recipient id.ID, at time.Time, changes []notifications.Change) error {
	batch, queued := rand.Text(), make([]pending, len(changes))
	for i, c := range changes {
		queued[i] = pending{Batch: batch, Subject: c.Subject, Kind: c.Kind, AppendedAt: at}
	}
	h, err := s.heads.Upsert(ctx, bson.M{"_id": recipient}, bson.M{"$push": bson.M{"pending": bson.M{"$each": queued}}})
	if err != nil {
		return err
	}
	var batches []string
	var updates []mongodb.Update
	for _, p := range h.Pending {
		h.Sequence++
		batches = append(batches, p.Batch)
		updates = append(updates, mongodb.Update{
			Filter: bson.M{"_id": recipient + "/" + p.Subject, "recipient": recipient}, Upsert: true,
			Change: bson.M{"$set": bson.M{"subject": p.Subject, "kind": p.Kind}, "$max": bson.M{"sequence": h.Sequence, "appendedAt": p.AppendedAt}},
		})
	}
	if err := s.changes.Update(ctx, updates...); err != nil {
		return err
	}
	return s.heads.Update(ctx, mongodb.Update{Filter: bson.M{"_id": recipient}, Change: bson.M{
		"$max": bson.M{"sequence": h.Sequence}, "$pull": bson.M{"pending": bson.M{"batch": mongodb.In(batches)}},
	}})
}

// Head implements notifications.Log.
func (s *Store) Head(ctx context.Context, recipient id.ID) (mark live.Mark, _ error) {
	heads, err := s.heads.Find(ctx, bson.M{"_id": mongodb.In([]id.ID{epochID, recipient})})
	for _, h := range heads {
		mark = live.Mark{Epoch: cmp.Or(mark.Epoch, h.Epoch), Sequence: max(mark.Sequence, h.Sequence)}
	}
	return mark, err
}

// Changes implements notifications.Log.
func (s *Store) Changes(ctx context.Context, recipient id.ID, after int64, limit int) ([]notifications.Change, error) {
	stored, err := s.changes.Find(ctx, bson.M{"recipient": recipient, "sequence": bson.M{"$gt": after}}, mongodb.First(limit, "sequence"))
	if err != nil {
		return nil, err
	}
	// Looking afterwards also catches a trim that ran during the read.
	if h, _, err := s.heads.One(ctx, bson.M{"_id": recipient}); err != nil || after < h.Trimmed {
		return nil, cmp.Or(err, live.ErrTrimmed)
	}
	changes := make([]notifications.Change, len(stored))
	for i, c := range stored {
		changes[i] = notifications.Change{Sequence: c.Sequence, Subject: c.Subject, Kind: c.Kind}
	}
	return changes, nil
}

// Trim implements notifications.Log. Readers are told of each batch before it goes.
func (s *Store) Trim(ctx context.Context, before time.Time) error {
	earlier := bson.M{"$lt": before}
	for {
		old, err := s.changes.Find(ctx, bson.M{"appendedAt": earlier}, mongodb.First(trimBatch, "appendedAt"))
		if len(old) == 0 || err != nil {
			return err
		}
		keys, told := make([]string, len(old)), make([]mongodb.Update, len(old))
		for i, c := range old {
			keys[i], told[i] = c.Key, mongodb.Update{Filter: bson.M{"_id": c.RecipientID}, Change: bson.M{"$max": bson.M{"trimmed": c.Sequence}}}
		}
		if err := s.heads.UpdateAll(ctx, told); err != nil {
			return err
		}
		if err := s.changes.Delete(ctx, bson.M{"_id": mongodb.In(keys), "appendedAt": earlier}); err != nil {
			return err
		}
	}
}
