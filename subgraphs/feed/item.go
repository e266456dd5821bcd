package feed

import (
	"context"
	"maps"
	"slices"

	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
)

// Item is a post in a home feed.
type Item struct {
	ID         id.ID
	Post       *Post
	ReposterID id.ID
	position   string
}

func itemID(post id.ID) id.ID { return id.Of(id.FeedItem, post.Key()) }

// reader is a viewer with the accounts that they follow.
type reader struct {
	auth.Viewer
	followees []id.ID
	version   int64
}

func (s *Service) reader(ctx context.Context, viewer auth.Viewer) (reader, error) {
	followees, version, err := s.deps.Graph.Followees(ctx, viewer.UserID)
	return reader{Viewer: viewer, followees: followees, version: version}, err
}

// sources returns the accounts whose activity makes up the reader's feed.
func (r reader) sources() []id.ID { return append([]id.ID{r.UserID}, r.followees...) }

// items returns those of the posts that are in the reader's feed, counting reposts up to a position.
func (s *Service) items(ctx context.Context, r reader, all map[id.ID]judged, upTo string) (map[id.ID]*Item, error) {
	posts, err := s.present(ctx, r.Viewer, all, shown)
	if err != nil || len(posts) == 0 {
		return nil, err
	}
	reposts, err := s.latestReposts(ctx, slices.Collect(maps.Keys(posts)), r.followees, upTo)
	if err != nil {
		return nil, err
	}
	sources, items := id.Set(r.sources()), make(map[id.ID]*Item, len(posts))
	for postID, post := range posts {
		if item := place(r.UserID, sources, post, reposts[postID]); item != nil {
			items[postID] = item
		}
	}
	return items, nil
}

// latestReposts leaves out the reposts of absent accounts. It looks up all the followees only after
// meeting such a repost, since they can be thousands.
func (s *Service) latestReposts(ctx context.Context, posts, followees []id.ID, upTo string) (map[id.ID]page.Entry, error) {
	reposts, err := s.deps.Store.LatestReposts(ctx, posts, followees, upTo)
	if err != nil {
		return nil, err
	}
	absent, err := s.deps.Absentees.Among(ctx, page.IDs(slices.Collect(maps.Values(reposts)))...)
	if err != nil || len(absent) == 0 {
		return reposts, err
	}
	if absent, err = s.deps.Absentees.Among(ctx, followees...); err != nil {
		return nil, err
	}
	return s.deps.Store.LatestReposts(ctx, posts, slices.DeleteFunc(slices.Clone(followees), func(f id.ID) bool { return absent[f] }), upTo)
}

// place decides where a visible post stands in a reader's feed: at its latest repost, or else where
// it was posted. It returns nil for one that does not belong there.
func place(reader id.ID, sources map[id.ID]bool, post *Post, repost page.Entry) *Item {
	item := &Item{ID: itemID(post.ID), Post: post, ReposterID: repost.ID, position: repost.Position}
	if repost.ID != "" {
		return item
	}
	halfAConversation := post.ReplyTo.PostID != "" && !sources[post.ReplyTo.AuthorID] && post.AuthorID != reader
	if !sources[post.AuthorID] || halfAConversation {
		return nil
	}
	item.position = post.ID.Key()
	return item
}
