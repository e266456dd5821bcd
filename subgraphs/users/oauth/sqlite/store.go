// Package sqlite owns the embedded storage of the OAuth provider.
package sqlite

import (
	"context"
	"embed"
	"time"

	"tidings/internal/id"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/users/oauth"
)

//go:embed migrations
var migrations embed.FS

// Store implements oauth.Store.
type Store struct{ db *sqlitedb.DB }

// Open brings the tables up to date.
func Open(ctx context.Context, db *sqlitedb.DB) (*Store, error) {
	return &Store{db}, db.Migrate(ctx, "oauth", migrations, "migrations")
}

func (s *Store) exec(ctx context.Context, text string, args ...any) error {
	_, err := s.db.Exec(ctx, text, args...)
	return err
}

const codeColumns = "hash, user_id, epoch, client_id, redirect_uri, scope, challenge, nonce, signed_in_at, expires_at, session_id"

func codeFields(c *oauth.Code) []any {
	return []any{
		&c.Hash, &c.UserID, &c.Epoch, &c.ClientID, &c.RedirectURI, &c.Scope, &c.Challenge, &c.Nonce,
		sqlitedb.Time(&c.SignedInAt), sqlitedb.Time(&c.ExpiresAt), &c.SessionID,
	}
}

// AddCode implements oauth.Store.
func (s *Store) AddCode(ctx context.Context, code oauth.Code) error {
	return s.exec(ctx, "INSERT INTO oauth_codes ("+codeColumns+") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING", codeFields(&code)...)
}

// Code implements oauth.Store.
func (s *Store) Code(ctx context.Context, hash string) (*oauth.Code, error) {
	code, found, err := sqlitedb.One(ctx, s.db, codeFields, "SELECT "+codeColumns+" FROM oauth_codes WHERE hash = ?", hash)
	if !found {
		return nil, err
	}
	return &code, nil
}

// Redeem implements oauth.Store.
func (s *Store) Redeem(ctx context.Context, hash string, session id.ID) (id.ID, error) {
	if err := s.exec(ctx, "UPDATE oauth_codes SET session_id = ? WHERE hash = ? AND session_id = ''", session, hash); err != nil {
		return "", err
	}
	holder, _, err := sqlitedb.One(ctx, s.db, sqlitedb.Single[id.ID], "SELECT session_id FROM oauth_codes WHERE hash = ?", hash)
	return holder, err
}

// DeleteCodes implements oauth.Store.
func (s *Store) DeleteCodes(ctx context.Context, before time.Time) error {
	return s.exec(ctx, "DELETE FROM oauth_codes WHERE expires_at < ?", sqlitedb.Time(&before))
}

func keyFields(k *oauth.Key) []any { return []any{&k.Number, sqlitedb.Time(&k.From), &k.Sealed} }

// AddKey implements oauth.Store.
func (s *Store) AddKey(ctx context.Context, key oauth.Key) (bool, error) {
	added, err := s.db.Exec(ctx, "INSERT INTO oauth_keys (number, signs_from, sealed) VALUES (?, ?, ?) ON CONFLICT DO NOTHING", keyFields(&key)...)
	return added > 0, err
}

// Keys implements oauth.Store.
func (s *Store) Keys(ctx context.Context) ([]oauth.Key, error) {
	return sqlitedb.All(ctx, s.db, keyFields, "SELECT number, signs_from, sealed FROM oauth_keys ORDER BY number")
}

// DeleteKeys implements oauth.Store.
func (s *Store) DeleteKeys(ctx context.Context, below int) error {
	return s.exec(ctx, "DELETE FROM oauth_keys WHERE number < ?", below)
}

// Linked implements oauth.Links.
func (s *Store) Linked(ctx context.Context, subject string) (id.ID, error) {
	user, _, err := sqlitedb.One(ctx, s.db, sqlitedb.Single[id.ID], "SELECT user_id FROM oauth_links WHERE subject = ?", subject)
	return user, err
}

// Link implements oauth.Links.
func (s *Store) Link(ctx context.Context, subject string, user id.ID, erasedBefore time.Time) error {
	return s.exec(ctx, `
		INSERT INTO oauth_links (subject, user_id, erased_at) VALUES (?1, ?2, 0)
		ON CONFLICT DO UPDATE SET user_id = ?2, erased_at = 0 WHERE user_id = '' AND erased_at < ?3`, subject, user, sqlitedb.Time(&erasedBefore))
}

// Erase implements oauth.Store.
func (s *Store) Erase(ctx context.Context, user id.ID, now time.Time) error {
	if err := s.exec(ctx, "DELETE FROM oauth_codes WHERE user_id = ?", user); err != nil {
		return err
	}
	return s.exec(ctx, "UPDATE oauth_links SET user_id = '', erased_at = ? WHERE user_id = ?", sqlitedb.Time(&now), user)
}

// DeleteErased implements oauth.Store.
func (s *Store) DeleteErased(ctx context.Context, before time.Time) error {
	return s.exec(ctx, "DELETE FROM oauth_links WHERE user_id = '' AND erased_at < ?", sqlitedb.Time(&before))
}
