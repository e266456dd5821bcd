package sqlite

import (
	"context"

	"tidings/internal/id"
	"tidings/internal/sqlitedb"
)

// Owned implements media.PersonalStore.
func (s *Store) Owned(ctx context.Context, owner, after id.ID, limit int) ([]id.ID, error) {
	return sqlitedb.All(ctx, s.db, sqlitedb.Single[id.ID], "SELECT id FROM media WHERE owner_id = ? AND id > ? ORDER BY id LIMIT +?", owner, after, limit)
}

// Erase implements media.PersonalStore.
func (s *Store) Erase(ctx context.Context, ids []id.ID) error { return s.Delete(ctx, ids) }
