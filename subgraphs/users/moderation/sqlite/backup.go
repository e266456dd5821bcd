package sqlite

import (
	"tidings/internal/backup"
	"tidings/internal/sqlitedb"
)

// Backup implements backup.Store.
func (s *Store) Backup() backup.Part {
	return backup.Part{Archived: []string{"reports", "invitations", "moderation_keys", "audit_log"}, Tables: []backup.AnyTable{
		sqlitedb.Table(s.db, backup.Reports, "reports", reportColumns, func(r *backup.Report) []any {
			return []any{&r.ID, &r.ReporterID, &r.AccountID, &r.PostID, &r.Reason, &r.Comment, &r.Status}
		}),
		sqlitedb.Table(s.db, backup.Invitations, "invitations", invitationColumns, func(i *backup.Invitation) []any {
			return []any{&i.ID, &i.CodeHash, &i.CreatorID, &i.Uses, &i.Used, sqlitedb.Time(&i.ExpiresAt), &i.Revoked}
		}),
		sqlitedb.Table(s.db, backup.ModerationKeys, "moderation_keys", "account_id, key, made_id", sqlitedb.KeyFields),
		sqlitedb.Table(s.db, backup.AuditEntries, "audit_log", entryColumns, func(e *backup.AuditEntry) []any {
			return []any{&e.ID, &e.ActorID, &e.Action, &e.AccountID, &e.PostID, &e.ReportID, &e.InvitationID, &e.Role, &e.Reason}
		}),
	}}
}
