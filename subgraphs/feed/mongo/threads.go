package mongo

import (
	"context"
	"maps"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/internal/page"
	"tidings/subgraphs/feed"
)

// parentField is what a reply hangs from.
const parentField = "replyTo.post"

// LinksAbove implements feed.ThreadStore.
func (s *Store) LinksAbove(ctx context.Context, posts []id.ID, levels int) ([]feed.Link, error) {
	return s.links(ctx, []bson.M{{"$match": bson.M{"_id": mongodb.In(posts)}}},
		bson.M{"startWith": "$_id", "connectFromField": parentField, "connectToField": "_id", "maxDepth": levels - 1})
}

// LinksBelow implements feed.ThreadStore.
func (s *Store) LinksBelow(ctx context.Context, queries []page.Query) ([]feed.Link, error) {
	owners, starts, longest := make([]id.ID, len(queries)), make([]id.ID, len(queries)), 1
	for i, q := range queries {
		owners[i], starts[i], longest = q.Owner, id.Of(id.Post, q.After), max(longest, q.Limit)
	}
	return s.links(ctx, []bson.M{
		{"$match": bson.M{"_id": mongodb.In(owners)}},
		{"$lookup": bson.M{
			"from": postsName, "localField": "_id", "foreignField": parentField, "as": "branch",
			"let": bson.M{"start": bson.M{"$arrayElemAt": bson.A{
				bson.M{"$literal": starts}, bson.M{"$indexOfArray": bson.A{bson.M{"$literal": owners}, "$_id"}},
			}}},
			"pipeline": []bson.M{
				{"$match": bson.M{"$expr": bson.M{"$gte": bson.A{"$_id", "$$start"}}}},
				{"$sort": bson.M{"_id": 1}},
				{"$limit": longest},
				{"$project": bson.M{parentField: 1}},
			},
		}},
		{"$unwind": "$branch"},
		{"$replaceWith": "$branch"},
	}, bson.M{"startWith": "$_id", "connectFromField": "_id", "connectToField": parentField})
}

// links returns the links of the posts that a pipeline gives, and of those that a walk from them reaches.
func (s *Store) links(ctx context.Context, starts []bson.M, walk bson.M) ([]feed.Link, error) {
	walk["from"], walk["as"] = postsName, "reached"
	type link struct {
		PostID   id.ID `bson:"_id"`
		ParentID id.ID `bson:"parent"`
	}
	found, err := mongodb.Aggregate[link](ctx, s.posts, append(starts,
		bson.M{"$graphLookup": walk},
		// The server joins these two stages, so what a walk reaches need not fit in one document.
		bson.M{"$unwind": bson.M{"path": "$reached", "preserveNullAndEmptyArrays": true}},
		bson.M{"$project": bson.M{"link": bson.A{
			bson.M{"post": "$_id", "parent": "$" + parentField}, bson.M{"post": "$reached._id", "parent": "$reached." + parentField},
		}}},
		bson.M{"$unwind": "$link"},
		bson.M{"$match": bson.M{"link.parent": bson.M{"$exists": true, "$ne": feed.Erased}}},
		bson.M{"$group": bson.M{"_id": "$link.post", "parent": bson.M{"$first": "$link.parent"}}},
	)...)
	links := make([]feed.Link, len(found))
	for i, l := range found {
		links[i] = feed.Link(l)
	}
	return links, err
}

// unlink has the posts' replies hang from the nearest post above that is not among them, or from nothing.
func (s *Store) unlink(ctx context.Context, going []post) error {
	parents := make(map[id.ID]id.ID, len(going))
	for _, p := range going {
		parents[p.ID] = p.ReplyTo.PostID
	}
	replies, err := s.posts.Find(ctx, bson.M{parentField: mongodb.In(slices.Collect(maps.Keys(parents)))},
		options.Find().SetProjection(bson.M{parentField: 1}))
	if err != nil {
		return err
	}
	updates := make([]mongodb.Update, len(replies))
	for i, reply := range replies {
		parent := reply.ReplyTo.PostID
		for above, goes := parents[parent]; goes; above, goes = parents[parent] {
			parent = above
		}
		updates[i] = mongodb.Update{Filter: bson.M{"_id": reply.ID}, Change: bson.M{"$set": bson.M{"replyTo": reference{PostID: parent, Erased: true}}}}
	}
	return s.posts.UpdateAll(ctx, updates)
}
