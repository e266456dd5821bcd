package feed

import (
	"context"
	"maps"
	"slices"

	"tidings/internal/id"
	"tidings/internal/page"
)

// Item is a post in a feed.
type Item struct {
	ID         id.ID
	Post       *Post
	ReposterID id.ID
	position   string
}

// SortKey returns where the item stands.
func (i *Item) SortKey() string { return i.position }

// itemID differs from feed to feed, as the reposter does, or a client's cache would mix them up.
func (v *view) itemID(post id.ID) id.ID {
	if v.name.home() {
		return id.Of(id.FeedItem, post.Key())
	}
	return id.Of(id.FeedItem, post.Key()+"_"+v.name.subject.Key())
}

// items returns those of the posts that are in the feed, each at its latest repost up to a position,
// or else where it was posted. They lack their tallies.
func (s *Service) items(ctx context.Context, v *view, all map[id.ID]judged, upTo string) (map[id.ID]*Item, error) {
	wanted := make([]id.ID, 0, len(all))
	for postID, post := range all {
		if post.verdict == shown && v.wants(post.Post) {
			wanted = append(wanted, postID)
		}
	}
	reposts, err := s.latestReposts(ctx, wanted, v.reposters, upTo)
	if err != nil {
		return nil, err
	}
	items := make(map[id.ID]*Item, len(wanted))
	for _, postID := range wanted {
		item := &Item{ID: v.itemID(postID), Post: all[postID].Post, position: postID.Key()}
		if repost, reposted := reposts[postID]; reposted {
			item.ReposterID, item.position = repost.ID, repost.Position
		} else if !v.carries(item.Post) {
			continue
		}
		items[postID] = item
	}
	return items, nil
}

// tally fills in the tallies of the items' posts.
func (s *Service) tally(ctx context.Context, v *view, items []*Item) error {
	posts := make([]*Post, len(items))
	for i, item := range items {
		posts[i] = item.Post
	}
	return s.count(ctx, v.Viewer, posts)
}

// latestReposts leaves out the reposts of absent accounts. It looks up all the accounts only after
// meeting such a repost, since they can be thousands.
func (s *Service) latestReposts(ctx context.Context, posts, accounts []id.ID, upTo string) (map[id.ID]page.Entry, error) {
	if len(posts) == 0 || len(accounts) == 0 {
		return nil, nil
	}
	reposts, err := s.deps.Store.LatestReposts(ctx, posts, accounts, upTo)
	if len(reposts) == 0 || err != nil {
		return nil, err
	}
	absent, err := s.deps.Absentees.Among(ctx, page.IDs(slices.Collect(maps.Values(reposts)))...)
	if err != nil || len(absent) == 0 {
		return reposts, err
	}
	if absent, err = s.deps.Absentees.Among(ctx, accounts...); err != nil {
		return nil, err
	}
	return s.deps.Store.LatestReposts(ctx, posts, slices.DeleteFunc(slices.Clone(accounts), func(a id.ID) bool { return absent[a] }), upTo)
}
