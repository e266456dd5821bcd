package sqlite

import (
	"context"
	"time"

	"tidings/internal/id"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/notifications"
)

// Renew implements notifications.ListenerStore.
func (s *Store) Renew(ctx context.Context, lease notifications.Lease, came, left []id.ID) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		_, err := tx.Exec("INSERT INTO listener_leases (id, until) VALUES (?, ?) ON CONFLICT DO UPDATE SET until = excluded.until", lease.ID, sqlitedb.Time(&lease.Until))
		if err == nil {
			_, err = tx.Exec("INSERT OR IGNORE INTO listeners (session_id, lease_id) SELECT value, ? FROM json_each(?)", lease.ID, sqlitedb.JSON(&came))
		}
		if err == nil {
			_, err = tx.Exec("DELETE FROM listeners WHERE lease_id = ? AND session_id IN (SELECT value FROM json_each(?))", lease.ID, sqlitedb.JSON(&left))
		}
		return err
	})
}

// Listening implements notifications.ListenerStore.
func (s *Store) Listening(ctx context.Context, sessions []id.ID, now time.Time) ([]id.ID, error) {
	return sqlitedb.All(ctx, s.db, sqlitedb.Single[id.ID], `
		SELECT DISTINCT session_id FROM listeners JOIN listener_leases ON id = lease_id
		WHERE session_id IN (SELECT value FROM json_each(?)) AND until > ?`, sqlitedb.JSON(&sessions), sqlitedb.Time(&now))
}

// DropLeases implements notifications.ListenerStore.
func (s *Store) DropLeases(ctx context.Context, before time.Time) error {
	_, err := s.db.Exec(ctx, "DELETE FROM listener_leases WHERE until < ?", sqlitedb.Time(&before))
	return err
}
