package sqlite

import (
	"strings"

	"tidings/internal/backup"
	"tidings/internal/sqlitedb"
)

// Backup implements backup.Store.
func (s *Store) Backup() backup.Part {
	return backup.Part{Archived: []string{"outbox", "users", "sessions", "partners", "documents", "usage"}, Tables: []backup.AnyTable{
		s.Table(backup.UsersOutbox),
		// In a backup of running servers, two accounts can have one key. A handle goes to the later, since only
		// erasure frees one, and an email stays with the earlier.
		sqlitedb.Mapped(s.db, backup.Accounts, func(a *backup.Account) []any {
			return []any{
				&a.ID, &a.Version, &a.Handle, &a.DisplayName, &a.Bio, &a.AvatarID, &a.Email, &a.EmailVerified, &a.TwoFactor, &a.Role, &a.Standing, &a.SessionEpoch, &a.Private,
				&a.EmailKey, &a.PasswordHash, &a.TOTPSecret, &a.TOTPLastStep, sqlitedb.JSON(&a.RecoveryHashes), sqlitedb.Time(&a.MailedAt), &a.HandleKey,
			}
		}, "SELECT "+accountColumns+", handle_key FROM users",
			"DELETE FROM users WHERE handle_key = ?20",
			"INSERT INTO users (id, version, "+writtenColumns+", handle_key) VALUES (?1, ?2, "+
				strings.Replace(writtenValues, "nullif(?14, '')", "(SELECT nullif(?14, '') WHERE NOT EXISTS (SELECT 1 FROM users WHERE email_key = ?14))", 1)+", ?20)"),
		sqlitedb.Table(s.db, backup.LoginSessions, "sessions", sessionColumns+", idempotency_key", func(l *backup.LoginSession) []any {
			return []any{
				&l.ID, &l.AccountID, &l.SessionEpoch, &l.Name, &l.PartnerID, &l.Scope, &l.ResumeState, sqlitedb.JSON(&l.Device),
				&l.RefreshHash, &l.PreviousRefreshHash, sqlitedb.Time(&l.RotatedAt), sqlitedb.Time(&l.ExpiresAt), &l.IdempotencyKey,
			}
		}),
		sqlitedb.Table(s.db, backup.Partners, "partners", partnerColumns, func(p *backup.Partner) []any {
			return []any{&p.ID, &p.Name, &p.FirstParty, sqlitedb.JSON(&p.Scopes), &p.QuotaPoints, &p.QuotaWindow, sqlitedb.JSON(&p.Secrets), &p.Version, sqlitedb.JSON(&p.App)}
		}),
		sqlitedb.Table(s.db, backup.Operations, "documents", "partner_id, id, name, text", func(o *backup.Operation) []any {
			return []any{&o.PartnerID, &o.DocumentID, &o.Name, &o.Text}
		}),
		sqlitedb.Table(s.db, backup.Usages, "usage", "day, partner_id, operation, writer, requests, cost, refused", func(u *backup.Usage) []any {
			return []any{&u.Day, &u.PartnerID, &u.Operation, &u.Process, &u.Requests, &u.Cost, &u.Refused}
		}),
	}}
}
