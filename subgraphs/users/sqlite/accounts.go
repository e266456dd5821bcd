package sqlite

import (
	"context"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/users"
)

const (
	userColumns    = "id, version, handle, display_name, bio, avatar_id, coalesce(email, ''), email_verified, two_factor, role, standing, epoch, private"
	accountColumns = userColumns + ", coalesce(email_key, ''), password_hash, totp_secret, totp_step, recovery_codes, mailed_at"
	// These take accountFields as ?1 to ?19, of which the first two are the ID and the version.
	writtenColumns = "handle, display_name, bio, avatar_id, email, email_verified, two_factor, role, standing, epoch, private, " +
		"email_key, password_hash, totp_secret, totp_step, recovery_codes, mailed_at"
	writtenValues = "?3, ?4, ?5, ?6, nullif(?7, ''), ?8, ?9, ?10, ?11, ?12, ?13, nullif(?14, ''), ?15, ?16, ?17, ?18, ?19"
)

func userFields(u *users.User) []any {
	return []any{&u.ID, &u.Version, &u.Handle, &u.DisplayName, &u.Bio, &u.AvatarID, &u.StoredEmail, &u.EmailVerified, &u.TwoFactor, &u.Role, &u.Standing, &u.Epoch, &u.Private}
}

func accountFields(a *users.Account) []any {
	return append(userFields(&a.User),
		&a.EmailKey, &a.PasswordHash, &a.Factor.Secret, &a.Factor.LastStep, sqlitedb.JSON(&a.Factor.Recovery), sqlitedb.Time(&a.MailedAt))
}

// Account implements users.Store.
func (s *Store) Account(ctx context.Context, user id.ID) (*users.Account, error) {
	account, found, err := sqlitedb.One(ctx, s.db, accountFields, "SELECT "+accountColumns+" FROM users WHERE id = ?", user)
	if !found {
		return nil, err
	}
	return &account, nil
}

// Save implements users.Store.
func (s *Store) Save(ctx context.Context, account users.Account, caused ...events.Event) (saved bool, err error) {
	err = s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		_, taken, err := sqlitedb.One(ctx, tx, sqlitedb.Single[int], "SELECT 1 FROM users WHERE email_key = ? AND id != ?", account.EmailKey, account.ID)
		if err != nil {
			return err
		}
		if taken {
			return users.ErrEmailTaken
		}
		changed, err := tx.Exec("UPDATE users SET ("+writtenColumns+") = ("+writtenValues+"), version = ?2 + 1 WHERE id = ?1 AND version = ?2",
			accountFields(&account)...)
		if saved = changed > 0; !saved {
			return err
		}
		return s.recordAll(tx, caused, account.Version+1)
	})
	return saved && err == nil, err
}

func (s *Store) recordAll(tx *sqlitedb.Tx, caused []events.Event, version int64) error {
	for _, event := range caused {
		if err := s.Record(tx, event.At(version)); err != nil {
			return err
		}
	}
	return nil
}

// Delete implements users.Store.
func (s *Store) Delete(ctx context.Context, user id.ID) error {
	_, err := s.db.Exec(ctx, "DELETE FROM users WHERE id = ?", user)
	return err
}

// Owners implements users.Store.
func (s *Store) Owners(ctx context.Context, keys []string) (map[string]id.ID, error) {
	return sqlitedb.Map[string](ctx, s.db, sqlitedb.Single[id.ID],
		"SELECT k.value, users.id FROM json_each(?) AS k JOIN users ON handle_key = k.value OR email_key = k.value", sqlitedb.JSON(&keys))
}

// Stale implements users.Store. The ranges are what lies on either side of the prefix in each index.
func (s *Store) Stale(ctx context.Context, prefix string, limit int) ([]id.ID, error) {
	stale, err := sqlitedb.All(ctx, s.db, sqlitedb.Single[id.ID], `
		SELECT id FROM users WHERE email < ?1
		UNION ALL SELECT id FROM users WHERE email > ?1 || '~'
		UNION ALL SELECT id FROM users WHERE totp_secret != '' AND totp_secret < ?1
		UNION ALL SELECT id FROM users WHERE totp_secret != '' AND totp_secret > ?1 || '~'
		LIMIT +?2`, prefix, limit)
	return id.Unique(stale), err
}

// Closing implements users.Store.
func (s *Store) Closing(ctx context.Context, limit int) ([]id.ID, error) {
	return sqlitedb.All(ctx, s.db, sqlitedb.Single[id.ID], "SELECT id FROM users WHERE standing = 'closing' LIMIT +?", limit)
}
