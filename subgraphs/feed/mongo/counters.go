package mongo

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/subgraphs/feed"
)

// counters keeps the lengths of posts' lists. A post's are the sum of its rows: one total, and a
// delta from each later write, committed with it. So writers share no document, and the sum is
// always exact. Readers fold the deltas into the total, and count the lists of a post that has none.
type counters struct {
	db      *mongodb.DB
	rows    mongodb.Collection[row]
	folding *sync.Mutex

	// These hold an account to its limits of pins and emoji.
	pinners mongodb.Collection[pinner]
	holders mongodb.Collection[holder]
}

// row is a post's total, or a delta.
type row struct {
	Key    string `bson:"_id"` // POST for the total, and POST/RANDOM for a delta.
	PostID id.ID  `bson:"post"`
	Counts counts `bson:"counts"`
	Own    []list `bson:"own,omitempty"` // Never stored: a read adds rows with no key, for the viewer's entries.
}

type counts map[list]int

func newCounters(db *mongodb.DB, lists mongodb.Collection[entry]) counters {
	return counters{
		db: db, rows: mongodb.Declare[row](db, "tallies", mongodb.Index{"post"}).ShardedBy("post"), folding: new(sync.Mutex),
		pinners: mongodb.Declare[pinner](db, "pinners"), holders: mongodb.As[holder](lists),
	}
}

func (l list) counted() bool { return l == publicReplies || feed.ReactionKind(l).Counted() }

// count adds a delta for each of the entries that is in a counted list. It needs their transaction.
func (s *Store) count(ctx context.Context, by int, entries ...entry) error {
	var deltas []row
	for _, e := range entries {
		if e.List.counted() {
			deltas = append(deltas, row{Key: string(e.Owner) + "/" + rand.Text(), PostID: e.Owner, Counts: counts{e.List: by}})
		}
	}
	return s.counters.rows.Insert(ctx, deltas...)
}

// enlist puts a new post in its lists, and gives it a total. It needs a transaction.
func (s *Store) enlist(ctx context.Context, p post) error {
	entries := p.entries()
	if err := s.lists.Insert(ctx, entries...); err != nil {
		return err
	}
	if err := s.counters.rows.Insert(ctx, row{Key: string(p.ID), PostID: p.ID, Counts: counts{}}); err != nil {
		return err
	}
	return s.count(ctx, 1, entries...)
}

// unlist removes those of the entries that exist, and takes them out of counts. It needs a transaction.
func (s *Store) unlist(ctx context.Context, entries ...entry) error {
	if counted := slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return !e.List.counted() }); len(counted) > 0 {
		active, err := s.active(ctx, counted)
		if err != nil {
			return err
		}
		if err := s.count(ctx, -1, active...); err != nil {
			return err
		}
	}
	return s.lists.Delete(ctx, filterOf(entries))
}

// eraseEntries is unlist in a transaction of its own.
func (s *Store) eraseEntries(ctx context.Context, entries []entry) error {
	return s.counters.db.Transact(ctx, func(ctx context.Context) error { return s.unlist(ctx, entries...) })
}

func (s *Store) eraseCounts(ctx context.Context, posts []id.ID) error {
	return s.counters.rows.Delete(ctx, bson.M{"post": mongodb.In(posts)})
}
