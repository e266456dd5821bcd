package mongo

import (
	"context"
	"maps"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/subgraphs/feed"
)

// Tallies implements feed.Store.
func (s *Store) Tallies(ctx context.Context, viewer id.ID, posts []id.ID) (map[id.ID]feed.Tally, error) {
	fields := bson.M{"counts": bson.M{string(likes): 1, string(reposts): 1, string(publicReplies): 1}}
	sums, err := s.sums(ctx, viewer, posts, fields, likes, reposts)
	tallies := make(map[id.ID]feed.Tally, len(sums))
	for post, sum := range sums {
		tallies[post] = feed.Tally{
			LikeCount: sum.counts[likes], RepostCount: sum.counts[reposts], ReplyCount: sum.counts[publicReplies],
			ViewerLiked: slices.Contains(sum.own, likes), ViewerReposted: slices.Contains(sum.own, reposts),
		}
	}
	return tallies, err
}

// sum is what a post's rows come to.
type sum struct {
	counts   counts
	totalled bool // One of the rows was its total.
	deltas   []string
	own      []list // Those that the viewer is in.
}

func sumUp(posts []id.ID, rows []row) map[id.ID]*sum {
	sums := make(map[id.ID]*sum, len(posts))
	for _, post := range posts {
		sums[post] = &sum{counts: counts{}}
	}
	for _, r := range rows {
		sum := sums[r.PostID]
		switch r.Key {
		case "":
			sum.own = append(sum.own, r.Own...)
		case string(r.PostID):
			sum.totalled = true
		default:
			sum.deltas = append(sum.deltas, r.Key)
		}
		for l, n := range r.Counts {
			if sum.counts[l] += n; sum.counts[l] == 0 {
				delete(sum.counts, l)
			}
		}
	}
	return sums
}

// sums reads some fields of the posts' rows, and the viewer's entries in some lists, with one command.
// It then tidies the rows that need it.
func (s *Store) sums(ctx context.Context, viewer id.ID, posts []id.ID, fields bson.M, lists ...list) (map[id.ID]*sum, error) {
	var keys []string
	for _, post := range posts {
		for _, l := range lists {
			keys = append(keys, entryKey(post, l, string(viewer)))
		}
	}
	fields["post"] = 1
	var rows []row
	err := s.counters.db.Snapshot(ctx, func(ctx context.Context) (err error) {
		rows, err = mongodb.Aggregate[row](ctx, s.counters.rows,
			bson.M{"$match": bson.M{"post": mongodb.In(posts)}}, bson.M{"$project": fields},
			bson.M{"$unionWith": bson.M{"coll": listsName, "pipeline": []bson.M{
				{"$match": bson.M{"_id": mongodb.In(keys), "owner": mongodb.In(posts), "active": true}},
				{"$project": bson.M{"_id": 0, "post": "$owner", "own": bson.M{"$ifNull": bson.A{"$emoji", bson.A{"$list"}}}}},
			}}})
		return err
	})
	if err != nil {
		return nil, err
	}
	sums := sumUp(posts, rows)
	those := func(need func(*sum) bool) []id.ID {
		return slices.DeleteFunc(slices.Collect(maps.Keys(sums)), func(post id.ID) bool { return !need(sums[post]) })
	}
	if uncounted := those(func(sum *sum) bool { return !sum.totalled }); len(uncounted) > 0 {
		counted, _, err := s.recount(ctx, uncounted)
		if err != nil {
			return nil, err
		}
		for _, post := range uncounted {
			sums[post] = &sum{counts: counted[post], own: sums[post].own}
		}
	}
	s.fold(ctx, those(func(sum *sum) bool { return len(sum.deltas) >= foldAt }))
	return sums, nil
}
