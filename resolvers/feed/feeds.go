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

func (r *root) FeedConnection() graph.FeedConnectionResolver { return connection{r} }
func (r *root) FeedItem() graph.FeedItemResolver             { return item{} }

func (q query) HomeFeed(ctx context.Context, first *int, after *string, last *int, before *string) (*feed.Page, error) {
	return q.page(ctx, feed.Name{}, first, after, last, before)
}

func (q query) ListFeed(ctx context.Context, listID id.ID, first *int, after *string, last *int, before *string) (*feed.Page, error) {
	return q.page(ctx, feed.ListFeed(listID), first, after, last, before)
}

func (q query) ProfileFeed(ctx context.Context, userID id.ID, replies *bool, first *int, after *string, last *int, before *string) (*feed.Page, error) {
	return q.page(ctx, feed.ProfileFeed(userID, scalar.OrZero(replies)), first, after, last, before)
}

func (q query) TagFeed(ctx context.Context, tag string, first *int, after *string, last *int, before *string) (*feed.Page, error) {
	name, err := feed.TagFeed(tag)
	if err != nil {
		return nil, err
	}
	return q.page(ctx, name, first, after, last, before)
}

func (q query) PublicFeed(ctx context.Context, first *int, after *string, last *int, before *string) (*feed.Page, error) {
	return q.page(ctx, feed.PublicFeed(), first, after, last, before)
}

func (q query) page(ctx context.Context, name feed.Name, first *int, after *string, last *int, before *string) (*feed.Page, error) {
	newer := last != nil || scalar.OrZero(before) != ""
	request, err := feed.Cursors.Request(first, after)
	if newer {
		if first != nil || scalar.OrZero(after) != "" {
			return nil, fault.Invalid("last", "page with first and after, or with last and before, but not with both")
		}
		request, err = feed.Cursors.Backward(last, before)
	}
	if err != nil {
		return nil, err
	}
	found, err := q.service.Page(ctx, auth.From(ctx), name, request, newer)
	if found == nil || err != nil {
		return nil, err
	}
	loaders.Together(ctx, page.Edges(found.Page, func(_ string, i *feed.Item) *feed.Post { return i.Post }))
	loaders.Together(ctx, found.Nodes())
	return found, nil
}

func (m mutation) MarkFeedRead(ctx context.Context, cursor string, listID *id.ID) (*graph.FeedReadPayload, error) {
	var name feed.Name
	if listID != nil {
		name = feed.ListFeed(*listID)
	}
	marker, err := m.service.MarkRead(ctx, auth.From(ctx), name, cursor)
	return &graph.FeedReadPayload{ReadCursor: scalar.OrZero(marker)}, err
}

// maxNewerCounts bounds a field that reads up to a thousand posts, and that the gateway costs as a leaf.
const maxNewerCounts = 20

type connection struct{ *root }

func (connection) Edges(_ context.Context, p *feed.Page) ([]*graph.FeedEdge, error) {
	return page.Edges(p.Page, func(cursor string, i *feed.Item) *graph.FeedEdge { return &graph.FeedEdge{Cursor: cursor, Node: i} }), nil
}

func (c connection) ReadCursor(ctx context.Context, p *feed.Page) (*string, error) {
	return c.service.ReadCursor(ctx, p)
}

func (c connection) NewerCount(ctx context.Context, p *feed.Page, than *string) (*int, error) {
	if loaders.Asked(ctx, "newerCount") > maxNewerCounts {
		return nil, fault.New(fault.LimitExceeded, "an operation can ask for newerCount at most %d times", maxNewerCounts)
	}
	return c.service.CountNewer(ctx, p, than)
}

type item struct{}

func (item) RepostedBy(ctx context.Context, i *feed.Item) (*feed.Account, error) {
	return loaders.Load(ctx, i, "repostedBy", func(i *feed.Item) id.ID { return i.ReposterID }, loaders.Objects(references))
}
