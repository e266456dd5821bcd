package sqlite

import (
	"context"

	"tidings/internal/id"
	"tidings/internal/sqlitedb"
)

// RaiseMarker implements feed.ActivityStore.
func (s *Store) RaiseMarker(ctx context.Context, owner id.ID, name, position string) error {
	_, err := s.db.Exec(ctx, "INSERT INTO markers VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET position = max(position, excluded.position)", owner, name, position)
	return err
}

// DropMarker implements feed.ActivityStore.
func (s *Store) DropMarker(ctx context.Context, owner id.ID, name string) error {
	_, err := s.db.Exec(ctx, "DELETE FROM markers WHERE owner_id = ? AND name = ?", owner, name)
	return err
}

// Markers implements feed.ActivityStore.
func (s *Store) Markers(ctx context.Context, owner id.ID) (map[string]string, error) {
	return sqlitedb.Map[string](ctx, s.db, sqlitedb.Single[string], "SELECT name, position FROM markers WHERE owner_id = ?", owner)
}
