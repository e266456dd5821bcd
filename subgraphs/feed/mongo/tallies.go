package mongo

import (
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/subgraphs/feed"
)

// walkLimit is about where one walk through a page's entries comes to cost more than a count of
// each list, which is far quicker for each entry but has to be planned for each list.
const walkLimit = 2000

// Tallies implements feed.Store. It counts index keys, so there is no counter to contend for or to drift.
func (s *Store) Tallies(ctx context.Context, viewer id.ID, posts []id.ID) (map[id.ID]feed.Tally, error) {
	tallies, walked, err := s.walk(ctx, viewer, posts)
	if walked < walkLimit || err != nil {
		return tallies, err
	}
	return s.countEach(ctx, viewer, posts)
}

// walk tallies up to walkLimit entries, and returns how many it met.
func (s *Store) walk(ctx context.Context, viewer id.ID, posts []id.ID) (_ map[id.ID]feed.Tally, walked int, _ error) {
	type count struct {
		Of     entry `bson:"_id"`
		Total  int   `bson:"total"`
		Viewer bool  `bson:"viewer"`
	}
	counts, err := mongodb.Aggregate[count](ctx, s.lists,
		bson.M{"$match": bson.M{"owner": mongodb.In(posts), "list": mongodb.In([]list{likes, reposts, publicReplies}), "active": true}},
		bson.M{"$limit": walkLimit},
		bson.M{"$group": bson.M{
			"_id":    bson.D{{Key: "owner", Value: "$owner"}, {Key: "list", Value: "$list"}},
			"total":  bson.M{"$sum": 1},
			"viewer": bson.M{"$max": bson.M{"$eq": bson.A{"$member", bson.M{"$literal": viewer}}}},
		}})
	tallies := make(map[id.ID]feed.Tally, len(counts))
	for _, c := range counts {
		tally := tallies[c.Of.Owner]
		switch c.Of.List {
		case likes:
			tally.LikeCount, tally.ViewerLiked = c.Total, c.Viewer
		case reposts:
			tally.RepostCount, tally.ViewerReposted = c.Total, c.Viewer
		default:
			tally.ReplyCount = c.Total
		}
		tallies[c.Of.Owner] = tally
		walked += c.Total
	}
	return tallies, walked, err
}

func (s *Store) countEach(ctx context.Context, viewer id.ID, posts []id.ID) (map[id.ID]feed.Tally, error) {
	pipeline := []bson.M{{"$match": bson.M{"_id": mongodb.In(posts)}}, {"$project": bson.M{"_id": 1}}}
	for field, l := range map[string]list{"likes": likes, "reposts": reposts, "replies": publicReplies} {
		pipeline = append(pipeline, bson.M{"$lookup": bson.M{
			"from": listsName, "localField": "_id", "foreignField": "owner", "as": field,
			"pipeline": []bson.M{{"$match": bson.M{"list": l, "active": true}}, {"$count": "total"}},
		}}, bson.M{"$set": bson.M{field: bson.M{"$sum": "$" + field + ".total"}}})
	}
	type count struct {
		PostID  id.ID `bson:"_id"`
		Likes   int   `bson:"likes"`
		Reposts int   `bson:"reposts"`
		Replies int   `bson:"replies"`
	}
	counts, err := mongodb.Aggregate[count](ctx, s.posts, pipeline...)
	if err != nil {
		return nil, err
	}
	given, err := s.given(ctx, viewer, posts)
	tallies := make(map[id.ID]feed.Tally, len(counts))
	for _, c := range counts {
		tallies[c.PostID] = feed.Tally{
			LikeCount: c.Likes, RepostCount: c.Reposts, ReplyCount: c.Replies,
			ViewerLiked: given[entryKey(c.PostID, likes, string(viewer))], ViewerReposted: given[entryKey(c.PostID, reposts, string(viewer))],
		}
	}
	return tallies, err
}

// given tells, by the keys of their entries, which reactions to the posts the viewer is giving.
func (s *Store) given(ctx context.Context, viewer id.ID, posts []id.ID) (map[string]bool, error) {
	var keys []string
	for _, post := range posts {
		keys = append(keys, entryKey(post, likes, string(viewer)), entryKey(post, reposts, string(viewer)))
	}
	entries, err := s.lists.Find(ctx, bson.M{"_id": mongodb.In(keys)})
	given := make(map[string]bool, len(entries))
	for _, e := range entries {
		given[e.Key] = e.Active
	}
	return given, err
}
