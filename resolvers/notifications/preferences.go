package notifications

import (
	"context"

	graph "tidings/graph/notifications"
	"tidings/internal/auth"
	"tidings/subgraphs/notifications"
)

func (q query) NotificationPreferences(ctx context.Context) ([]*notifications.Preference, error) {
	return q.service.OwnPreferences(ctx, auth.From(ctx))
}

func (m mutation) SetNotificationPreference(ctx context.Context, kind notifications.Kind, inbox, push *bool) (*graph.NotificationPreferencePayload, error) {
	preference, err := m.service.SetPreference(ctx, auth.From(ctx), notifications.PreferenceChange{Kind: kind, Inbox: inbox, Push: push})
	return &graph.NotificationPreferencePayload{Preference: preference}, err
}
