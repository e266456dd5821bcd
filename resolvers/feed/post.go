package feed

import (
	"context"

	graph "tidings/graph/feed"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/loaders"
	"tidings/subgraphs/feed"
)

type post struct{ *root }

func postID(p *feed.Post) id.ID { return p.ID }

// references reads no store. Going through a loader puts the accounts in one cohort, for User.posts.
func references(_ context.Context, ids []id.ID) (map[id.ID]*feed.Account, error) {
	accounts := make(map[id.ID]*feed.Account, len(ids))
	for _, account := range ids {
		accounts[account] = &feed.Account{ID: account}
	}
	return accounts, nil
}

func (post) Author(ctx context.Context, p *feed.Post) (*feed.Account, error) {
	return loaders.Load(ctx, p, "author", func(p *feed.Post) id.ID { return p.AuthorID }, loaders.Objects(references))
}

func (post) Media(_ context.Context, p *feed.Post) ([]*graph.Media, error) {
	media := make([]*graph.Media, len(p.MediaIDs))
	for i, mediaID := range p.MediaIDs {
		media[i] = &graph.Media{ID: mediaID}
	}
	return media, nil
}

func (r post) Mentions(ctx context.Context, p *feed.Post) ([]*feed.Account, error) {
	return loaders.Several(ctx, p, "mentions", func(p *feed.Post) []id.ID { return p.MentionIDs }, loaders.AsViewer(r.service.Accounts))
}

func (r post) ReplyTo(ctx context.Context, p *feed.Post) (*feed.Post, error) {
	return loaders.Load(ctx, p, "replyTo", func(p *feed.Post) id.ID { return p.ReplyTo.PostID }, loaders.Objects(loaders.AsViewer(r.service.Posts)))
}

func (r post) Quote(ctx context.Context, p *feed.Post) (*feed.Post, error) {
	return loaders.Load(ctx, p, "quote", func(p *feed.Post) id.ID { return p.Quote.PostID }, loaders.Objects(loaders.AsViewer(r.service.Posts)))
}

func (r post) Replies(ctx context.Context, p *feed.Post, first *int, after *string) (*graph.PostConnection, error) {
	replies, err := loaders.List(ctx, p, postID, "replies", first, after, r.service.Replies)
	return postConnection(replies), err
}

func postConnection(p page.Page[*feed.Post]) *graph.PostConnection {
	return &graph.PostConnection{PageInfo: &p.Info, Edges: page.Edges(p, func(cursor string, node *feed.Post) *graph.PostEdge {
		return &graph.PostEdge{Cursor: cursor, Node: node}
	})}
}
