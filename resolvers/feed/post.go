package feed

import (
	"context"

	graph "tidings/graph/feed"
	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/scalar"
	"tidings/internal/text"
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

// ofPosts returns a field of p, which read finds for all the posts in its cohort.
func ofPosts[V any](ctx context.Context, p *feed.Post, field any, read func(context.Context, auth.Viewer, []*feed.Post) (map[id.ID]V, error)) (V, error) {
	return loaders.LoadFrom(ctx, p, field, func(ctx context.Context, posts []*feed.Post) (func(*feed.Post) V, error) {
		values, err := read(ctx, auth.From(ctx), posts)
		return func(p *feed.Post) V { return values[p.ID] }, err
	})
}

func (post) ContentWarning(_ context.Context, p *feed.Post) (*string, error) {
	return scalar.OrNil(p.ContentWarning), nil
}

func (post) Language(_ context.Context, p *feed.Post) (*string, error) {
	return scalar.OrNil(p.Language), nil
}

func (post) List(ctx context.Context, p *feed.Post) (*graph.List, error) {
	if list := p.ListFor(auth.From(ctx)); list != "" {
		return &graph.List{ID: list}, nil
	}
	return nil, nil
}

func (r post) Poll(ctx context.Context, p *feed.Post) (*feed.PollResult, error) {
	return ofPosts(ctx, p, "poll", r.service.Polls)
}

func (r post) History(ctx context.Context, p *feed.Post) ([]*graph.PostVersion, error) {
	versions, err := ofPosts(ctx, p, "history", r.service.History)
	history := make([]*graph.PostVersion, len(versions))
	for i, v := range versions {
		history[i] = &graph.PostVersion{Text: v.Text, ContentWarning: scalar.OrNil(v.ContentWarning), Language: scalar.OrNil(v.Language), CreatedAt: v.CreatedAt}
	}
	return history, err
}

func (r post) Entities(ctx context.Context, p *feed.Post, unit text.Unit) ([]*feed.TextEntity, error) {
	return ofPosts(ctx, p, unit, func(ctx context.Context, viewer auth.Viewer, posts []*feed.Post) (map[id.ID][]*feed.TextEntity, error) {
		entities, err := r.service.Entities(ctx, viewer, posts, unit)
		var accounts []*feed.Account
		for _, found := range entities {
			for _, entity := range found {
				accounts = append(accounts, entity.Account)
			}
		}
		loaders.Together(ctx, accounts)
		return entities, err
	})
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
