// Package sqlite owns the embedded storage of reports, invitations and the audit log.
package sqlite

import (
	"cmp"
	"context"
	"embed"

	"tidings/internal/id"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/users/moderation"
)

//go:embed migrations
var migrations embed.FS

// top sorts after every ID.
const top id.ID = "\x7f"

// Store implements moderation.Store.
type Store struct{ db *sqlitedb.DB }

// Open brings the tables up to date.
func Open(ctx context.Context, db *sqlitedb.DB) (*Store, error) {
	return &Store{db}, db.Migrate(ctx, "moderation", migrations, "migrations")
}

const (
	entryColumns = "id, actor_id, action, account_id, post_id, report_id, invitation_id, role, reason"
	addEntry     = "INSERT INTO audit_log (" + entryColumns + ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
)

func entryFields(e *moderation.Entry) []any {
	return []any{&e.ID, &e.ActorID, &e.Action, &e.AccountID, &e.PostID, &e.ReportID, &e.InvitationID, &e.Role, &e.Reason}
}

// Append implements moderation.Store.
func (s *Store) Append(ctx context.Context, entry moderation.Entry) error {
	_, err := s.db.Exec(ctx, addEntry, entryFields(&entry)...)
	return err
}

// Entries implements moderation.Store.
func (s *Store) Entries(ctx context.Context, below id.ID, limit int) ([]moderation.Entry, error) {
	return sqlitedb.All(ctx, s.db, entryFields, "SELECT "+entryColumns+" FROM audit_log WHERE id < ? ORDER BY id DESC LIMIT +?", cmp.Or(below, top), limit)
}

// logged runs a statement, and commits the entry with it if it changes a row.
func (s *Store) logged(ctx context.Context, entry moderation.Entry, statement string, args ...any) (changed bool, err error) {
	err = s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		rows, err := tx.Exec(statement, args...)
		if changed = rows > 0; changed {
			_, err = tx.Exec(addEntry, entryFields(&entry)...)
		}
		return err
	})
	return changed, err
}

// Erase implements moderation.Store.
func (s *Store) Erase(ctx context.Context, user id.ID) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		_, err := tx.Exec("DELETE FROM reports WHERE reporter_id = ?1 OR account_id = ?1", user)
		if err == nil {
			_, err = tx.Exec("DELETE FROM invitations WHERE creator_id = ?", user)
		}
		if err == nil {
			_, err = tx.Exec("DELETE FROM moderation_keys WHERE account_id = ?", user)
		}
		return err
	})
}

func orNil[T any](row T, found bool, err error) (*T, error) {
	if !found {
		return nil, err
	}
	return &row, nil
}
