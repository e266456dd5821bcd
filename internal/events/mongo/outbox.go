// Package mongo owns the outboxes of the stores on MongoDB.
package mongo

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"strings"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/bus"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/mongodb"
)

// lease is how long an event is left to one process. Clocks that disagree only make an event late,
// or have it sent twice.
const lease = 5 * time.Second

// Outbox is one process's view of a store's events.Outbox. An event is leased to the process that
// committed it, and then to whichever first finds that lease expired.
type Outbox struct {
	db        *mongodb.DB
	letters   mongodb.Collection[letter]
	store     string
	holder    string
	now       func() time.Time
	committed bus.Bell
}

type letter struct {
	Key    string    `bson:"_id"` // STORE/EVENT, so that each outbox is a range of the one index.
	Event  string    `bson:"event"`
	Holder string    `bson:"holder"`
	Until  time.Time `bson:"until"`
}

// NewOutbox returns the outbox of the named store.
func NewOutbox(db *mongodb.DB, store string) *Outbox {
	return &Outbox{
		db: db, letters: mongodb.Declare[letter](db, "outbox"),
		store: store, holder: rand.Text(), now: time.Now, committed: bus.NewBell(),
	}
}

func (o *Outbox) key(event id.ID) string { return o.store + "/" + string(event) }

func (o *Outbox) keyRange() bson.M { return bson.M{"$gt": o.key(""), "$lt": o.key(mongodb.Top)} }

// Commit runs a write as mongodb.DB.Transact does, and commits the events that it returns with it.
// If the write fails, they are ignored.
func (o *Outbox) Commit(ctx context.Context, write func(context.Context) ([]events.Event, error)) error {
	var letters []letter
	err := o.db.Transact(ctx, func(ctx context.Context) error {
		caused, err := write(ctx)
		if err != nil {
			return err
		}
		letters = make([]letter, len(caused))
		for i, event := range caused {
			event.Trace = events.TraceOf(ctx)
			stored, err := json.Marshal(event)
			if err != nil {
				return err
			}
			letters[i] = letter{Key: o.key(event.ID), Event: string(stored), Holder: o.holder, Until: o.now().Add(lease)}
		}
		return o.letters.Insert(ctx, letters...)
	})
	if err == nil && len(letters) > 0 {
		o.committed.Ring()
	}
	return err
}

// Unsent implements events.Outbox.
func (o *Outbox) Unsent(ctx context.Context, limit int) ([]events.Event, error) {
	letters, err := o.take(ctx, limit)
	if err != nil {
		return nil, err
	}
	unsent := make([]events.Event, len(letters))
	for i, l := range letters {
		if err := json.Unmarshal([]byte(l.Event), &unsent[i]); err != nil {
			return nil, err
		}
	}
	return unsent, nil
}

// take returns the oldest letters that this process can hold for half a lease or more. Usually they
// are its own and fresh, and that needs no write.
func (o *Outbox) take(ctx context.Context, limit int) ([]letter, error) {
	now := o.now()
	free := []bson.M{{"holder": o.holder}, {"until": bson.M{"$lt": now}}}
	letters, err := o.letters.Find(ctx, bson.M{"_id": o.keyRange(), "$or": free}, mongodb.First(limit, "_id"))
	if err != nil {
		return nil, err
	}
	keys := make([]string, len(letters))
	var claims []mongodb.Update
	for i, l := range letters {
		keys[i] = l.Key
		if l.Until.Sub(now) < lease/2 {
			claims = append(claims, mongodb.Update{
				Filter: bson.M{"_id": l.Key, "$or": free},
				Change: bson.M{"$set": bson.M{"holder": o.holder, "until": now.Add(lease)}},
			})
		}
	}
	if len(claims) == 0 {
		return letters, nil
	}
	if err := o.letters.Update(ctx, claims...); err != nil {
		return nil, err
	}
	return o.letters.Find(ctx, bson.M{"_id": mongodb.In(keys), "holder": o.holder}, mongodb.First(limit, "_id"))
}

// MarkSent implements events.Outbox.
func (o *Outbox) MarkSent(ctx context.Context, sent []id.ID) error {
	keys := make([]string, len(sent))
	for i, event := range sent {
		keys[i] = o.key(event)
	}
	return o.letters.Delete(ctx, bson.M{"_id": mongodb.In(keys)})
}

// Depth implements events.Outbox.
func (o *Outbox) Depth(ctx context.Context) (int, error) {
	depth, err := o.letters.Count(ctx, bson.M{"_id": o.keyRange()})
	return int(depth), err
}

// Oldest implements events.Outbox.
func (o *Outbox) Oldest(ctx context.Context) (id.ID, error) {
	letters, err := o.letters.Find(ctx, bson.M{"_id": o.keyRange()}, mongodb.First(1, "_id"))
	if len(letters) == 0 {
		return "", err
	}
	return id.ID(strings.TrimPrefix(letters[0].Key, o.key(""))), nil
}

// Committed implements events.Outbox.
func (o *Outbox) Committed() <-chan struct{} { return o.committed }
