package mongo

import (
	"cmp"
	"context"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/internal/page"
	"tidings/subgraphs/feed"
)

// mergeWidth is the most ranges of an index that the server merges in order. Given more, it reads
// all of each and sorts.
const mergeWidth = 200

// Activity implements feed.ActivityStore. Each branch of its one command merges as many accounts as it can
// and stops at the limit, so the cost does not grow with how much the accounts have posted.
func (s *Store) Activity(ctx context.Context, sources []id.ID, span feed.Span) ([]page.Entry, error) {
	if len(sources) == 0 || span.Limit == 0 {
		return nil, nil
	}
	past, order := bson.M{"$lt": cmp.Or(span.After, mongodb.Top)}, -1
	if span.Ascending {
		past, order = bson.M{"$gt": span.After}, 1
	}
	sort, limit := bson.M{"$sort": bson.M{"position": order}}, bson.M{"$limit": span.Limit}
	var pipeline []bson.M
	for some := range slices.Chunk(id.Unique(sources), mergeWidth) {
		branch := []bson.M{
			{"$match": bson.M{"owner": mongodb.In(some), "list": activity, "active": true, "position": past}},
			sort, limit,
			{"$project": bson.M{"_id": 0, "position": 1, "member": 1}},
		}
		if pipeline == nil {
			pipeline = branch
		} else {
			pipeline = append(pipeline, bson.M{"$unionWith": bson.M{"coll": listsName, "pipeline": branch}})
		}
	}
	entries, err := mongodb.Aggregate[entry](ctx, s.lists, append(pipeline, sort, limit)...)
	return pageEntries(entries), err
}

// LatestReposts implements feed.ActivityStore. It walks the index keys of the posts' reposts.
func (s *Store) LatestReposts(ctx context.Context, posts, accounts []id.ID, upTo string) (map[id.ID]page.Entry, error) {
	type repost struct {
		PostID id.ID `bson:"_id"`
		Latest entry `bson:"latest"`
	}
	found, err := mongodb.Aggregate[repost](ctx, s.lists,
		bson.M{"$match": bson.M{
			"owner": mongodb.In(posts), "list": reposts, "active": true,
			"position": bson.M{"$lte": cmp.Or(upTo, mongodb.Top)}, "member": mongodb.In(accounts),
		}},
		// Documents compare field by field.
		bson.M{"$group": bson.M{"_id": "$owner", "latest": bson.M{"$max": bson.D{{Key: "position", Value: "$position"}, {Key: "member", Value: "$member"}}}}})
	latest := make(map[id.ID]page.Entry, len(found))
	for _, r := range found {
		latest[r.PostID] = page.Entry{Position: r.Latest.Position, ID: r.Latest.Member}
	}
	return latest, err
}

// SetActivity implements feed.ActivityStore.
func (s *Store) SetActivity(ctx context.Context, places []feed.Place, present bool) error {
	entries, updates := make([]entry, len(places)), make([]mongodb.Update, len(places))
	for i, place := range places {
		entries[i] = newEntry(place.Source, activity, place.Position, place.ID)
		updates[i] = mongodb.Update{Filter: entries[i].filter(), Change: bson.M{"$setOnInsert": entries[i]}, Upsert: true}
	}
	if !present {
		return s.eraseEntries(ctx, entries)
	}
	return s.lists.UpdateAll(ctx, updates)
}
