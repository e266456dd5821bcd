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

func (r *root) ForYouConnection() graph.ForYouConnectionResolver { return rankedConnection{} }
func (r *root) ForYouReason() graph.ForYouReasonResolver         { return reason{} }

func (q query) ForYouFeed(ctx context.Context, first *int, after *string) (*feed.RankedPage, error) {
	request, err := feed.RankedCursors.Request(first, after)
	if err != nil {
		return nil, err
	}
	found, err := q.service.ForYou(ctx, auth.From(ctx), request)
	if err != nil {
		return nil, err
	}
	loaders.Together(ctx, page.Edges(found.Page, func(_ string, i *feed.RankedItem) *feed.Post { return i.Post }))
	loaders.Together(ctx, page.Edges(found.Page, func(_ string, i *feed.RankedItem) *feed.Reason { return i.Reason }))
	return found, nil
}

type rankedConnection struct{}

func (rankedConnection) Edges(_ context.Context, p *feed.RankedPage) ([]*graph.ForYouEdge, error) {
	return page.Edges(p.Page, func(cursor string, i *feed.RankedItem) *graph.ForYouEdge {
		return &graph.ForYouEdge{Cursor: cursor, Node: i}
	}), nil
}

type reason struct{}

func (reason) Account(ctx context.Context, r *feed.Reason) (*feed.Account, error) {
	return loaders.Load(ctx, r, "account", func(r *feed.Reason) id.ID { return r.AccountID }, loaders.Objects(references))
}
