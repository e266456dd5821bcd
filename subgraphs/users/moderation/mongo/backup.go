package mongo

import (
	"tidings/internal/backup"
	"tidings/internal/mongodb"
	"tidings/subgraphs/users/moderation"
)

// Backup implements backup.Store.
func (s *Store) Backup() backup.Part {
	return backup.Part{Archived: []string{"reports", "invitations", "moderation_keys", "audit"}, LeftOut: []string{"reporters"}, Tables: []backup.AnyTable{
		mongodb.Table(s.reports, backup.Reports, func(d report) backup.Report {
			return backup.Report{ID: d.ID, ReporterID: d.ReporterID, AccountID: d.AccountID, PostID: d.PostID, Reason: string(d.Reason), Comment: d.Comment, Status: string(d.Status)}
		}, func(r backup.Report) report {
			return report{r.ID, r.ReporterID, r.AccountID, r.PostID, moderation.Reason(r.Reason), r.Comment, moderation.Status(r.Status)}
		}),
		mongodb.Table(s.invitations, backup.Invitations, func(d invitation) backup.Invitation {
			return backup.Invitation{ID: d.ID, CodeHash: d.Hash, CreatorID: d.CreatorID, Uses: d.Uses, Used: d.Used, ExpiresAt: d.ExpiresAt, Revoked: d.Revoked}
		}, func(r backup.Invitation) invitation {
			return invitation{r.ID, r.CodeHash, r.CreatorID, r.Uses, r.Used, r.ExpiresAt, r.Revoked}
		}),
		s.keys.Table(backup.ModerationKeys),
		mongodb.Table(s.audit, backup.AuditEntries, func(d entry) backup.AuditEntry {
			return backup.AuditEntry{
				ID: d.ID, ActorID: d.ActorID, Action: string(d.Action), AccountID: d.AccountID, PostID: d.PostID,
				ReportID: d.ReportID, InvitationID: d.InvitationID, Role: string(d.Role), Reason: string(d.Reason),
			}
		}, func(r backup.AuditEntry) entry {
			return entry{r.ID, r.ActorID, moderation.Action(r.Action), r.AccountID, r.PostID, r.ReportID, r.InvitationID, moderation.Rank(r.Role), moderation.Reason(r.Reason)}
		}),
	}}
}
