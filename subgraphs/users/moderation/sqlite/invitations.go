package sqlite

import (
	"cmp"
	"context"
	"time"

	"tidings/internal/id"
	"tidings/internal/idempotency"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/users/moderation"
)

const invitationColumns = "id, hash, creator_id, uses, used, expires_at, revoked"

func invitationFields(i *moderation.Invitation) []any {
	return []any{&i.ID, &i.Hash, &i.CreatorID, &i.Uses, &i.Used, sqlitedb.Time(&i.ExpiresAt), &i.Revoked}
}

// AddInvitation implements moderation.Store.
func (s *Store) AddInvitation(ctx context.Context, invitation moderation.Invitation, key idempotency.Key, entry moderation.Entry) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		if err := claim(ctx, tx, invitation.CreatorID, key, invitation.ID); err != nil {
			return err
		}
		_, err := tx.Exec("INSERT INTO invitations ("+invitationColumns+") VALUES (?, ?, ?, ?, ?, ?, ?)", invitationFields(&invitation)...)
		if err == nil {
			_, err = tx.Exec(addEntry, entryFields(&entry)...)
		}
		return err
	})
}

// RevokeInvitation implements moderation.Store.
func (s *Store) RevokeInvitation(ctx context.Context, invitation id.ID, entry moderation.Entry) (bool, error) {
	return s.logged(ctx, entry, "UPDATE invitations SET revoked = TRUE WHERE id = ? AND NOT revoked", invitation)
}

// Spend implements moderation.Store.
func (s *Store) Spend(ctx context.Context, hash string, now time.Time) (spent *moderation.Invitation, err error) {
	err = s.db.Write(ctx, func(tx *sqlitedb.Tx) (err error) {
		spent, err = orNil(sqlitedb.One(ctx, tx, invitationFields, `
			UPDATE invitations SET used = used + 1 WHERE hash = ? AND used < uses AND expires_at > ? AND NOT revoked
			RETURNING `+invitationColumns, hash, sqlitedb.Time(&now)))
		return err
	})
	if err != nil {
		return nil, err
	}
	return spent, nil
}

// Refund implements moderation.Store.
func (s *Store) Refund(ctx context.Context, invitation id.ID) error {
	_, err := s.db.Exec(ctx, "UPDATE invitations SET used = used - 1 WHERE id = ?", invitation)
	return err
}

// Invitation implements moderation.Store.
func (s *Store) Invitation(ctx context.Context, invitation id.ID) (*moderation.Invitation, error) {
	return orNil(sqlitedb.One(ctx, s.db, invitationFields, "SELECT "+invitationColumns+" FROM invitations WHERE id = ?", invitation))
}

// Invitations implements moderation.Store.
func (s *Store) Invitations(ctx context.Context, below id.ID, limit int) ([]moderation.Invitation, error) {
	return sqlitedb.All(ctx, s.db, invitationFields,
		"SELECT "+invitationColumns+" FROM invitations WHERE id < ? ORDER BY id DESC LIMIT +?", cmp.Or(below, top), limit)
}
