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

func (m mutation) React(ctx context.Context, postID id.ID, emoji string) (*graph.PostPayload, error) {
	kind, err := feed.ParseEmoji(emoji)
	if err != nil {
		return nil, err
	}
	return payload(m.service.React(ctx, auth.From(ctx), kind, postID))
}

func (m mutation) Unreact(ctx context.Context, postID id.ID, emoji string) (*graph.PostPayload, error) {
	kind, err := feed.ParseEmoji(emoji)
	if err != nil {
		return nil, err
	}
	return payload(m.service.Withdraw(ctx, auth.From(ctx), kind, postID))
}

func (r post) Reactions(ctx context.Context, p *feed.Post) ([]*feed.EmojiTally, error) {
	return loaders.Load(ctx, p, "reactions", postID, loaders.AsViewer(r.service.Emoji))
}

func (r post) LikedBy(ctx context.Context, p *feed.Post, first *int, after *string) (*graph.UserConnection, error) {
	return r.reactors(ctx, p, "likers", feed.Like, first, after)
}

func (r post) ReactedBy(ctx context.Context, p *feed.Post, emoji *string, first *int, after *string) (_ *graph.UserConnection, err error) {
	kind := feed.AnyEmoji
	if emoji != nil {
		if kind, err = feed.ParseEmoji(*emoji); err != nil {
			return nil, err
		}
	}
	return r.reactors(ctx, p, page.List(kind), kind, first, after)
}

func (r post) reactors(ctx context.Context, p *feed.Post, list page.List, kind feed.ReactionKind, first *int, after *string) (*graph.UserConnection, error) {
	accounts, err := loaders.List(ctx, p, postID, list, first, after, r.service.Reactors(kind))
	return &graph.UserConnection{PageInfo: &accounts.Info, Edges: page.Edges(accounts, func(cursor string, node *feed.Account) *graph.UserEdge {
		return &graph.UserEdge{Cursor: cursor, Node: node}
	})}, err
}
