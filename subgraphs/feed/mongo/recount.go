package mongo

import (
	"context"
	"maps"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/subgraphs/feed"
)

const (
	foldAt   = 8    // How many deltas of a post a reader folds on finding.
	foldMost = 5000 // How many rows one transaction folds.
)

// fold adds the posts' deltas to their totals. A process does one fold at a time, and no other reader
// waits for it. The sums are the same without it, so a failure is left for the next reader.
func (s *Store) fold(ctx context.Context, posts []id.ID) {
	if len(posts) == 0 || !s.counters.folding.TryLock() {
		return
	}
	defer s.counters.folding.Unlock()
	_ = s.counters.db.Transact(ctx, func(ctx context.Context) error {
		deltas, err := s.counters.rows.Find(ctx, bson.M{"post": mongodb.In(posts), "_id": bson.M{"$nin": posts}}, options.Find().SetLimit(foldMost))
		if err != nil {
			return err
		}
		var folded []string
		var updates []mongodb.Update
		for post, sum := range sumUp(posts, deltas) {
			by := bson.M{}
			for l, n := range sum.counts {
				by["counts."+string(l)] = n
			}
			folded = append(folded, sum.deltas...)
			updates = append(updates, mongodb.Update{Filter: totalOf(post), Change: bson.M{"$inc": by}})
		}
		if err := s.counters.rows.UpdateAll(ctx, updates); err != nil {
			return err
		}
		return s.counters.rows.Delete(ctx, bson.M{"_id": mongodb.In(folded), "post": mongodb.In(posts)})
	})
}

func totalOf(post id.ID) bson.M { return bson.M{"_id": post, "post": post} }

// Recount implements feed.Store.
func (s *Store) Recount(ctx context.Context, posts []id.ID) (int, error) {
	_, mended, err := s.recount(ctx, posts)
	return mended, err
}

// recount counts the posts' lists, and makes their rows agree. Its transaction sees a write's entry
// and delta together or not at all, so writers need not stop. A post without a total was not wrong.
func (s *Store) recount(ctx context.Context, posts []id.ID) (counted map[id.ID]counts, mended int, err error) {
	err = s.counters.db.TransactOnSnapshot(ctx, func(ctx context.Context) error {
		existing, err := s.posts.IDs(ctx, bson.M{"_id": mongodb.In(posts)}, len(posts))
		if err != nil {
			return err
		}
		if counted, err = s.countLists(ctx, existing); err != nil {
			return err
		}
		rows, err := s.counters.rows.Find(ctx, bson.M{"post": mongodb.In(existing)})
		if err != nil {
			return err
		}
		mended = 0
		var stale []id.ID
		var totals []mongodb.Update
		for post, sum := range sumUp(existing, rows) {
			wrong := differences(sum.counts, counted[post])
			if sum.totalled {
				if mended += wrong; wrong == 0 {
					continue
				}
			}
			stale = append(stale, post)
			totals = append(totals, mongodb.Update{Filter: totalOf(post), Change: bson.M{"$set": bson.M{"counts": counted[post]}}, Upsert: true})
		}
		if err := s.counters.rows.UpdateAll(ctx, totals); len(stale) == 0 || err != nil {
			return err
		}
		return s.counters.rows.Delete(ctx, bson.M{"post": mongodb.In(stale), "_id": bson.M{"$nin": stale}})
	})
	return counted, mended, err
}

func differences(a, b counts) (n int) {
	either := maps.Clone(a)
	maps.Copy(either, b)
	for l := range either {
		if a[l] != b[l] {
			n++
		}
	}
	return n
}

// countLists walks the index keys of the posts' counted lists.
func (s *Store) countLists(ctx context.Context, posts []id.ID) (map[id.ID]counts, error) {
	type length struct {
		Of     entry `bson:"_id"`
		Length int   `bson:"length"`
	}
	lists := bson.A{likes, reposts, publicReplies, bson.Regex{Pattern: "^" + feed.EmojiPrefix}}
	lengths, err := mongodb.Aggregate[length](ctx, s.lists,
		bson.M{"$match": bson.M{"owner": mongodb.In(posts), "list": bson.M{"$in": lists}, "active": true}},
		bson.M{"$group": bson.M{"_id": bson.D{{Key: "owner", Value: "$owner"}, {Key: "list", Value: "$list"}}, "length": bson.M{"$sum": 1}}})
	counted := make(map[id.ID]counts, len(posts))
	for _, post := range posts {
		counted[post] = counts{}
	}
	for _, l := range lengths {
		counted[l.Of.Owner][l.Of.List] = l.Length
	}
	return counted, err
}
