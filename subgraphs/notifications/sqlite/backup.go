package sqlite

import (
	"tidings/internal/backup"
	"tidings/internal/sqlitedb"
)

// Backup implements backup.Store.
func (s *Store) Backup() backup.Part {
	return backup.Part{
		Archived: []string{"outbox", "acts", "inbox", "read_marks", "removed_posts", "preferences"},
		LeftOut:  []string{"change_log", "heads", "changes", "listener_leases", "listeners"},
		Tables: []backup.AnyTable{
			s.Table(backup.NotificationsOutbox),
			sqlitedb.Mapped(s.db, backup.Acts, func(a *backup.Act) []any {
				return []any{&a.NotificationID, &a.ActorID, &a.RecipientID, &a.Kind, &a.PostID, &a.Active, &a.Version, &a.Position, &a.Hidden}
			}, selectActs+" FROM acts", `
				INSERT INTO acts (notification_id, actor_id, recipient_id, kind, post_id, active, version, position, hidden)
				VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
				"INSERT INTO inbox SELECT ?1, ?3, ?8 WHERE ?6 ON CONFLICT DO UPDATE SET position = max(position, ?8)"),
			sqlitedb.Table(s.db, backup.InboxMarkers, "read_marks", "recipient_id, position", func(m *backup.InboxMarker) []any { return []any{&m.AccountID, &m.Position} }),
			sqlitedb.Table(s.db, backup.RemovedPosts, "removed_posts", "id", func(p *backup.RemovedPost) []any { return []any{&p.PostID} }),
			sqlitedb.Table(s.db, backup.Preferences, "preferences", "user_id, kind, inbox, push", func(p *backup.Preference) []any {
				return []any{&p.AccountID, &p.Kind, &p.Inbox, &p.Push}
			}),
		},
	}
}
