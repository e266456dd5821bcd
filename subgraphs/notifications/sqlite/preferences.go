package sqlite

import (
	"context"

	"tidings/internal/id"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/notifications"
)

// SetPreference implements notifications.PreferenceStore.
func (s *Store) SetPreference(ctx context.Context, user id.ID, change notifications.PreferenceChange) error {
	_, err := s.db.Exec(ctx, `
		INSERT INTO preferences (user_id, kind, inbox, push) VALUES (?1, ?2, coalesce(?3, TRUE), coalesce(?4, TRUE))
		ON CONFLICT DO UPDATE SET inbox = coalesce(?3, inbox), push = coalesce(?4, push)`, user, change.Kind, change.Inbox, change.Push)
	return err
}

// Preferences implements notifications.PreferenceStore.
func (s *Store) Preferences(ctx context.Context, user id.ID) ([]notifications.Preference, error) {
	return sqlitedb.All(ctx, s.db, func(p *notifications.Preference) []any { return []any{&p.Kind, &p.Inbox, &p.Push} },
		"SELECT kind, inbox, push FROM preferences WHERE user_id = ?", user)
}
