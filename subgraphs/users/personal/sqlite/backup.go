package sqlite

import (
	"tidings/internal/backup"
	"tidings/internal/sqlitedb"
)

// Backup implements backup.Store.
func (s *Store) Backup() backup.Part {
	return backup.Part{Archived: []string{"erasures", "tombstones"}, Tables: []backup.AnyTable{
		sqlitedb.Table(s.db, backup.Erasures, "erasures", "account_id, stage, due_at, version", func(e *backup.Erasure) []any {
			return []any{&e.AccountID, &e.Stage, sqlitedb.Time(&e.DueAt), &e.Version}
		}),
		sqlitedb.Table(s.db, backup.Tombstones, "tombstones", "digest", func(t *backup.Tombstone) []any { return []any{&t.Digest} }),
	}}
}
