package feed

import (
	"context"
	"maps"
	"slices"

	graph "tidings/graph/feed"
	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/loaders"
	"tidings/subgraphs/feed"
)

func (m mutation) Bookmark(ctx context.Context, postID id.ID) (*graph.PostPayload, error) {
	return payload(m.service.React(ctx, auth.From(ctx), feed.Bookmark, postID))
}

func (m mutation) Unbookmark(ctx context.Context, postID id.ID) (*graph.PostPayload, error) {
	return payload(m.service.Withdraw(ctx, auth.From(ctx), feed.Bookmark, postID))
}

func (m mutation) PinPost(ctx context.Context, postID id.ID) (*graph.PostPayload, error) {
	return payload(m.service.React(ctx, auth.From(ctx), feed.Pin, postID))
}

func (m mutation) UnpinPost(ctx context.Context, postID id.ID) (*graph.PostPayload, error) {
	return payload(m.service.Withdraw(ctx, auth.From(ctx), feed.Pin, postID))
}

func (q query) Bookmarks(ctx context.Context, first *int, after *string) (*graph.PostConnection, error) {
	request, err := page.List("bookmarks").Request(first, after)
	if err != nil {
		return nil, err
	}
	posts, err := q.service.Bookmarks(ctx, auth.From(ctx), request)
	loaders.Together(ctx, posts.Nodes())
	return postConnection(posts), err
}

func (r post) ViewerBookmarked(ctx context.Context, p *feed.Post) (*bool, error) {
	bookmarked, err := loaders.Load(ctx, p, "viewerBookmarked", postID, loaders.AsViewer(r.service.Bookmarked))
	return &bookmarked, err
}

func (r post) Pinned(ctx context.Context, p *feed.Post) (*bool, error) {
	return loaders.LoadFrom(ctx, p, "pinned", func(ctx context.Context, posts []*feed.Post) (func(*feed.Post) *bool, error) {
		pinned, err := r.service.Pinned(ctx, posts)
		return func(p *feed.Post) *bool { return new(pinned[p.ID]) }, err
	})
}

func (u user) PinnedPosts(ctx context.Context, a *feed.Account) ([]*feed.Post, error) {
	return loaders.Load(ctx, a, "pinnedPosts", func(a *feed.Account) id.ID { return a.ID },
		func(ctx context.Context, accounts []id.ID) (map[id.ID][]*feed.Post, error) {
			pins, err := u.service.Pins(ctx, auth.From(ctx), accounts)
			loaders.Together(ctx, slices.Concat(slices.Collect(maps.Values(pins))...))
			return pins, err
		})
}
