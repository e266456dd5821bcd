package feed

import (
	"context"

	graph "tidings/graph/feed"
	"tidings/internal/auth"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/scalar"
	"tidings/loaders"
	"tidings/subgraphs/feed"
)

const homeList page.List = "home"

func (q query) HomeFeed(ctx context.Context, first *int, after *string, last *int, before *string) (*graph.FeedConnection, error) {
	newer := last != nil || scalar.OrZero(before) != ""
	request, err := homeList.Request(first, after)
	if newer {
		if first != nil || scalar.OrZero(after) != "" {
			return nil, fault.Invalid("last", "page with first and after, or with last and before, but not with both")
		}
		request, err = homeList.Backward(last, before)
	}
	if err != nil {
		return nil, err
	}
	home, err := q.service.Home(ctx, auth.From(ctx), request, newer)
	if err != nil {
		return nil, err
	}
	loaders.Together(ctx, page.Edges(home.Page, func(_ string, i *feed.Item) *feed.Post { return i.Post }))
	loaders.Together(ctx, home.Nodes())
	return &graph.FeedConnection{
		LiveCursor: home.LiveCursor,
		PageInfo:   &home.Info,
		Edges:      page.Edges(home.Page, func(cursor string, i *feed.Item) *graph.FeedEdge { return &graph.FeedEdge{Cursor: cursor, Node: i} }),
	}, nil
}

type subscription struct{ *root }

func (s subscription) HomeFeedEvents(ctx context.Context, after *string) (<-chan *feed.Event, error) {
	return s.service.Subscribe(ctx, auth.From(ctx), after)
}

type item struct{}

func (item) RepostedBy(ctx context.Context, i *feed.Item) (*feed.Account, error) {
	return loaders.Load(ctx, i, "repostedBy", func(i *feed.Item) id.ID { return i.ReposterID }, loaders.Objects(references))
}

func (r *root) FeedItem() graph.FeedItemResolver { return item{} }
