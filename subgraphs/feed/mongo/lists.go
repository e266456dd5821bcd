package mongo

import (
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/internal/page"
	"tidings/subgraphs/feed"
)

// list is a kind of ordered list.
type list string

const (
	authored      list = "authored"      // An account's posts.
	activity      list = "activity"      // An account's posts and the posts that it has reposted.
	replies       list = "replies"       // A post's replies.
	publicReplies list = "publicReplies" // Those of them that are counted.

	// The accounts that have reacted to a post.
	likes   = list(feed.Like)
	reposts = list(feed.Repost)
)

// entry is a member of one owner's list. One index serves every list, and one shard holds all of an owner's.
type entry struct {
	Key      string `bson:"_id"` // It starts with the owner, which is the shard key, so it is unique across shards.
	Owner    id.ID  `bson:"owner"`
	List     list   `bson:"list"`
	Position string `bson:"position"`
	Member   id.ID  `bson:"member"`
	Active   bool   `bson:"active"`            // False for a withdrawn reaction, which stays for its version.
	Version  int64  `bson:"version,omitempty"` // Of a reaction.
}

func entryKey(owner id.ID, l list, unique string) string {
	return string(owner) + "/" + string(l) + "/" + unique
}

func newEntry(owner id.ID, l list, position string, member id.ID) entry {
	return entry{Key: entryKey(owner, l, position), Owner: owner, List: l, Position: position, Member: member, Active: true}
}

func (e entry) filter() bson.M { return bson.M{"_id": e.Key, "owner": e.Owner} }

// filterOf is filter for several entries.
func filterOf(entries []entry) bson.M {
	keys := make([]string, len(entries))
	for i, e := range entries {
		keys[i] = e.Key
	}
	return bson.M{"_id": mongodb.In(keys), "owner": mongodb.In(id.Each(entries, func(e entry) id.ID { return e.Owner }))}
}

// active returns the stored form of those of the entries that are active.
func (s *Store) active(ctx context.Context, entries []entry) ([]entry, error) {
	filter := filterOf(entries)
	filter["active"] = true
	return s.lists.Find(ctx, filter, options.Find().SetHint(mongodb.Index{"_id"}.Keys()))
}

func pageEntries(entries []entry) []page.Entry {
	listed := make([]page.Entry, len(entries))
	for i, e := range entries {
		listed[i] = page.Entry{Position: e.Position, ID: e.Member}
	}
	return listed
}

func (s *Store) pages(ctx context.Context, l list, queries []page.Query) ([][]page.Entry, error) {
	lists, err := s.lists.Lists(ctx, "owner", bson.M{"list": l, "active": true}, queries)
	pages := make([][]page.Entry, len(lists))
	for i, entries := range lists {
		pages[i] = pageEntries(entries)
	}
	return pages, err
}

// PostsBy implements feed.Store.
func (s *Store) PostsBy(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
	return s.pages(ctx, authored, queries)
}

// Activities implements feed.ActivityStore.
func (s *Store) Activities(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
	return s.pages(ctx, activity, queries)
}

// Replies implements feed.Store.
func (s *Store) Replies(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
	return s.pages(ctx, replies, queries)
}
