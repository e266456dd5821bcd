package social

import (
	"context"

	graph "tidings/graph/social"
	"tidings/internal/auth"
	"tidings/internal/id"
)

func (q query) DismissedSuggestions(ctx context.Context, first *int, after *string) (*graph.UserConnection, error) {
	return ownList(ctx, "dismissed", first, after, q.service.Dismissed)
}

func (m mutation) DismissSuggestion(ctx context.Context, userID id.ID) (*graph.UserPayload, error) {
	return payload(m.service.Dismiss(ctx, auth.From(ctx), userID))
}

func (m mutation) RestoreSuggestion(ctx context.Context, userID id.ID) (*graph.UserPayload, error) {
	return payload(m.service.Restore(ctx, auth.From(ctx), userID))
}
