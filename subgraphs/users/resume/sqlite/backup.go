package sqlite

import (
	"tidings/internal/backup"
	"tidings/internal/sqlitedb"
)

// Backup implements backup.Store. A restored session has no holder until its client connects.
func (s *Store) Backup() backup.Part {
	return backup.Part{Archived: []string{"mqtt_sessions"}, Tables: []backup.AnyTable{
		sqlitedb.Mapped(s.db, backup.MQTTSessions, func(m *backup.MQTTSession) []any {
			return []any{&m.AccountID, &m.PartnerID, &m.ClientID, &m.State, sqlitedb.Time(&m.UsedAt)}
		}, "SELECT account_id, app_id, client, state, used_at FROM mqtt_sessions",
			"INSERT INTO mqtt_sessions VALUES (?1, ?2, ?3, '', ?4, ?5) ON CONFLICT DO NOTHING"),
	}}
}
