package feed

import (
	"context"

	graph "tidings/graph/feed"
	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/loaders"
	"tidings/subgraphs/feed"
)

func (m mutation) Like(ctx context.Context, postID id.ID) (*graph.PostPayload, error) {
	return payload(m.service.React(ctx, auth.From(ctx), feed.Like, postID))
}

func (m mutation) Unlike(ctx context.Context, postID id.ID) (*graph.PostPayload, error) {
	return payload(m.service.Withdraw(ctx, auth.From(ctx), feed.Like, postID))
}

func (m mutation) Repost(ctx context.Context, postID id.ID) (*graph.PostPayload, error) {
	return payload(m.service.React(ctx, auth.From(ctx), feed.Repost, postID))
}

func (m mutation) UndoRepost(ctx context.Context, postID id.ID) (*graph.PostPayload, error) {
	return payload(m.service.Withdraw(ctx, auth.From(ctx), feed.Repost, postID))
}

func (r post) LikedBy(ctx context.Context, p *feed.Post, first *int, after *string) (*graph.UserConnection, error) {
	likers, err := loaders.List(ctx, p, postID, "likers", first, after, r.service.Likers)
	return &graph.UserConnection{PageInfo: &likers.Info, Edges: page.Edges(likers, func(cursor string, node *feed.Account) *graph.UserEdge {
		return &graph.UserEdge{Cursor: cursor, Node: node}
	})}, err
}
