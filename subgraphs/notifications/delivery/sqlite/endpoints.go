package sqlite

import (
	"context"

	"tidings/internal/id"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/notifications/delivery"
)

func endpointFields(e *delivery.Endpoint) []any {
	return []any{&e.Key, &e.Channel, &e.HolderID, &e.OwnerID, &e.Sealed, sqlitedb.Time(&e.Since)}
}

func (s *Store) endpoints(ctx context.Context, where string, args ...any) ([]delivery.Endpoint, error) {
	return sqlitedb.All(ctx, s.db, endpointFields, `SELECT key, channel, holder_id, owner_id, sealed, since FROM endpoints WHERE `+where, args...)
}

// PutEndpoint implements delivery.Store.
func (s *Store) PutEndpoint(ctx context.Context, e delivery.Endpoint) error {
	return s.exec(ctx, `INSERT OR REPLACE INTO endpoints VALUES (?, ?, ?, ?, ?, ?)`, endpointFields(&e)...)
}

// Endpoint implements delivery.Store.
func (s *Store) Endpoint(ctx context.Context, key string) (*delivery.Endpoint, error) {
	found, err := s.endpoints(ctx, `key = ?`, key)
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}

// EndpointsOf implements delivery.Store.
func (s *Store) EndpointsOf(ctx context.Context, owner id.ID) ([]delivery.Endpoint, error) {
	return s.endpoints(ctx, `owner_id = ? ORDER BY key`, owner)
}

// Endpoints implements delivery.Store.
func (s *Store) Endpoints(ctx context.Context, channel delivery.Channel, after string, limit int) ([]delivery.Endpoint, error) {
	return s.endpoints(ctx, `channel = ? AND key > ? ORDER BY key LIMIT +?`, channel, after, limit)
}

// Stale implements delivery.Store.
func (s *Store) Stale(ctx context.Context, prefix string, limit int) ([]delivery.Endpoint, error) {
	return s.endpoints(ctx, `substr(sealed, 1, length(?1)) != ?1 LIMIT +?2`, prefix, limit)
}

// Reseal implements delivery.Store.
func (s *Store) Reseal(ctx context.Context, e delivery.Endpoint, sealed string) error {
	return s.exec(ctx, `UPDATE endpoints SET sealed = ? WHERE key = ? AND sealed = ?`, sealed, e.Key, e.Sealed)
}

// RemoveEndpoint implements delivery.Store.
func (s *Store) RemoveEndpoint(ctx context.Context, e delivery.Endpoint) error {
	return s.exec(ctx, `DELETE FROM endpoints WHERE key = ? AND sealed = ?`, e.Key, e.Sealed)
}

// Release implements delivery.Store.
func (s *Store) Release(ctx context.Context, holder id.ID) error {
	return s.exec(ctx, `DELETE FROM endpoints WHERE holder_id = ?`, holder)
}
