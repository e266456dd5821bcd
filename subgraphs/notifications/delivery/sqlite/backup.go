package sqlite

import (
	"tidings/internal/backup"
	"tidings/internal/sqlitedb"
)

// Backup implements backup.Store.
func (s *Store) Backup() backup.Part {
	return backup.Part{Archived: []string{"endpoints", "deliveries"}, Tables: []backup.AnyTable{
		sqlitedb.Table(s.db, backup.Endpoints, "endpoints", "key, channel, holder_id, owner_id, sealed, since", func(e *backup.Endpoint) []any {
			return []any{&e.Key, &e.Channel, &e.HolderID, &e.OwnerID, &e.Address, sqlitedb.Time(&e.Since)}
		}),
		sqlitedb.Table(s.db, backup.Deliveries, "deliveries", columns, func(d *backup.Delivery) []any {
			return []any{
				&d.ID, &d.Channel, &d.EndpointKey, &d.HolderID, &d.AccountID, &d.Topic, &d.SubjectID,
				&d.State, &d.StatusCode, &d.Reason, &d.Attempts, sqlitedb.Time(&d.DueAt), sqlitedb.Time(&d.ExpiresAt), &d.Version,
			}
		}),
	}}
}
