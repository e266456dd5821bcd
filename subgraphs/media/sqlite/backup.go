package sqlite

import (
	"tidings/internal/backup"
	"tidings/internal/sqlitedb"
)

// Backup implements backup.Store.
func (s *Store) Backup() backup.Part {
	const columns = "id, owner_id, alt_text, status, failure, percent, kind, width, height, duration_seconds, blur_hash, colour, files, version"
	return backup.Part{Archived: []string{"outbox", "media"}, Tables: []backup.AnyTable{
		s.Table(backup.MediaOutbox),
		sqlitedb.Mapped(s.db, backup.MediaItems, func(m *backup.Media) []any {
			return []any{
				&m.ID, &m.OwnerID, &m.AltText, &m.Status, &m.Failure, &m.Percent, &m.Kind, &m.Width, &m.Height, &m.DurationSeconds,
				&m.BlurHash, &m.Colour, sqlitedb.JSON(&m.Renditions), &m.Version, sqlitedb.TimeOrZero(&m.KeptUntil), &m.Condemned,
			}
		}, "SELECT "+columns+", max(due, 0), due = -1 FROM media",
			"INSERT INTO media ("+columns+", due) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, iif(?16, -1, ?15)) ON CONFLICT DO NOTHING"),
		sqlitedb.KeyColumn(s.db, backup.MediaKeys, "media", "owner_id"),
	}}
}

// Backup implements backup.Store.
func (s Uploads) Backup() backup.Part {
	return backup.Part{Archived: []string{"uploads"}, Tables: []backup.AnyTable{
		sqlitedb.Table(s.db, backup.Uploads, "uploads", "id, owner_id, size, received, parts, busy_until, done, expires_at, version", func(u *backup.Upload) []any {
			return []any{&u.ID, &u.OwnerID, &u.Size, &u.Offset, sqlitedb.JSON(&u.Parts), sqlitedb.Time(&u.BusyUntil), &u.Done, sqlitedb.Time(&u.ExpiresAt), &u.Version}
		}),
		sqlitedb.KeyColumn(s.db, backup.UploadKeys, "uploads", "owner_id"),
	}}
}
