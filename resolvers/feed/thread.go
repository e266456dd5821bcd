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

func (r post) ViewerCanReply(ctx context.Context, p *feed.Post) (bool, error) {
	return ofPosts(ctx, p, "viewerCanReply", r.service.CanReply)
}

func (r post) Ancestors(ctx context.Context, p *feed.Post, last *int) ([]*feed.Post, error) {
	most, err := page.Size("last", last)
	if err != nil {
		return nil, err
	}
	field := page.Request{List: "ancestors", Size: most}
	above, err := ofPosts(ctx, p, field, func(ctx context.Context, viewer auth.Viewer, posts []*feed.Post) (map[id.ID][]*feed.Post, error) {
		ancestors, err := r.service.Ancestors(ctx, viewer, posts, most)
		loaders.Together(ctx, slices.Concat(slices.Collect(maps.Values(ancestors))...))
		return ancestors, err
	})
	return append([]*feed.Post{}, above...), err
}

func (r post) Descendants(ctx context.Context, p *feed.Post, first *int, after *string) (*graph.DescendantConnection, error) {
	request, err := page.List("descendants").Request(first, after)
	if err != nil {
		return nil, err
	}
	below, err := loaders.Load(ctx, p, request, postID, func(ctx context.Context, posts []id.ID) (map[id.ID]page.Page[feed.Descendant], error) {
		pages, err := r.service.Descendants(ctx, auth.From(ctx), posts, request)
		var replies []*feed.Post
		for _, found := range pages {
			for _, item := range found.Items {
				replies = append(replies, item.Node.Post)
			}
		}
		loaders.Together(ctx, replies)
		return pages, err
	})
	return &graph.DescendantConnection{PageInfo: &below.Info, Edges: page.Edges(below, func(cursor string, d feed.Descendant) *graph.DescendantEdge {
		return &graph.DescendantEdge{Cursor: cursor, Node: d.Post, Depth: d.Depth, ParentID: d.ParentID}
	})}, err
}
