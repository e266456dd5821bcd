package feed

import (
	"context"

	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/subgraphs/feed"
)

type subscription struct{ *root }

func (s subscription) HomeFeedEvents(ctx context.Context, after *string) (<-chan *feed.Event, error) {
	return s.service.Subscribe(ctx, auth.From(ctx), feed.Name{}, after)
}

func (s subscription) ListFeedEvents(ctx context.Context, listID id.ID, after *string) (<-chan *feed.Event, error) {
	return s.service.Subscribe(ctx, auth.From(ctx), feed.ListFeed(listID), after)
}

func (s subscription) TagFeedEvents(ctx context.Context, tag string, after *string) (<-chan *feed.Event, error) {
	name, err := feed.TagFeed(tag)
	if err != nil {
		return nil, err
	}
	return s.service.Subscribe(ctx, auth.From(ctx), name, after)
}

func (s subscription) PostEvents(ctx context.Context, post id.ID, after *string) (<-chan *feed.PostEvent, error) {
	return s.service.SubscribeToPost(ctx, auth.From(ctx), post, after)
}
