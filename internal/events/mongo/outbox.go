// Package mongo owns the outboxes of the stores on MongoDB.
package mongo

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"strings"
	"sync"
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

// searchPause is the least time between searches for events that have been left. Those go to every shard.
const searchPause = 500 * time.Millisecond

// Outbox is one process's view of a store's events.Outbox. An event is leased to the process that
// committed it, and then to whichever first finds that lease expired.
type Outbox struct {
	db        *mongodb.DB
	letters   mongodb.Collection[letter]
	store     string
	holder    string
	now       func() time.Time
	committed bus.Bell
	held      held

	taking   sync.Mutex
	searched time.Time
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
		store: store, holder: rand.Text(), now: time.Now, committed: bus.NewBell(), held: held{letters: map[string]letter{}},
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
		o.held.add(letters)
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
// are its own and fresh, and that needs no command at all.
func (o *Outbox) take(ctx context.Context, limit int) ([]letter, error) {
	o.taking.Lock()
	defer o.taking.Unlock()
	if now := o.now(); o.held.forget(now.Add(lease/2)) || now.Sub(o.searched).Abs() >= searchPause {
		claimed, err := o.claim(ctx, now, limit)
		if err != nil {
			return nil, err
		}
		if o.held.add(claimed); len(claimed) < limit {
			o.searched = now
		} else {
			o.searched = time.Time{} // There may be more.
		}
	}
	return o.held.oldest(limit), nil
}

// claim leases the letters that others have left, and those of this process that are half way through their
// lease. It leaves its fresh ones, whose transactions may have reached the outbox's shard and not yet the others.
func (o *Outbox) claim(ctx context.Context, now time.Time, limit int) ([]letter, error) {
	free := []bson.M{{"holder": o.holder, "until": bson.M{"$lt": now.Add(lease / 2)}}, {"until": bson.M{"$lt": now}}}
	letters, err := o.letters.Find(ctx, bson.M{"_id": o.keyRange(), "$or": free}, mongodb.First(limit, "_id"))
	if len(letters) == 0 {
		return nil, err
	}
	keys, claims := make([]string, len(letters)), make([]mongodb.Update, len(letters))
	for i, l := range letters {
		keys[i], claims[i] = l.Key, mongodb.Update{
			Filter: bson.M{"_id": l.Key, "$or": free},
			Change: bson.M{"$set": bson.M{"holder": o.holder, "until": now.Add(lease)}},
		}
	}
	if err := o.letters.UpdateAll(ctx, claims); err != nil {
		return nil, err
	}
	return o.letters.Find(ctx, bson.M{"_id": mongodb.In(keys), "holder": o.holder})
}

// MarkSent implements events.Outbox.
func (o *Outbox) MarkSent(ctx context.Context, sent []id.ID) error {
	keys := make([]string, len(sent))
	for i, event := range sent {
		keys[i] = o.key(event)
	}
	err := o.letters.DeleteEach(ctx, keys)
	if err == nil {
		o.held.remove(keys)
	}
	return err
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
