package notifications

import (
	"context"

	graph "tidings/graph/notifications"
	"tidings/internal/auth"
	"tidings/subgraphs/notifications"
)

func (r *root) Subscription() graph.SubscriptionResolver { return subscription{r} }

type subscription struct{ *root }

func (s subscription) NotificationEvents(ctx context.Context, after *string) (<-chan *notifications.Event, error) {
	return s.service.Subscribe(ctx, auth.From(ctx), after)
}
