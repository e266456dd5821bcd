package sqlite

import (
	"cmp"
	"context"
	"time"

	"tidings/internal/device"
	"tidings/internal/id"
	"tidings/internal/idempotency"
	"tidings/internal/page"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/users"
)

const sessionColumns = "id, user_id, epoch, name, client_id, scope, resume, device, refresh_hash, previous_hash, rotated_at, expires_at"

func sessionFields(s *users.Session) []any {
	r := &s.Refresh
	return []any{
		&s.ID, &s.UserID, &s.Epoch, &s.Name, &s.ClientID, &s.Scope, &s.Resume, sqlitedb.JSON(&s.Device),
		&r.Hash, &r.PreviousHash, sqlitedb.Time(&r.RotatedAt), sqlitedb.Time(&r.ExpiresAt),
	}
}

// CreateSession implements users.SessionStore.
func (s *Store) CreateSession(ctx context.Context, session users.Session) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		first, _, err := sqlitedb.One(ctx, tx, sqlitedb.Single[id.ID],
			"SELECT id FROM sessions WHERE user_id = ? AND idempotency_key = ? AND idempotency_key != ''", session.UserID, session.Key)
		if err := idempotency.Refuse(first, err); err != nil {
			return err
		}
		_, err = tx.Exec("INSERT INTO sessions ("+sessionColumns+", idempotency_key) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
			append(sessionFields(&session), session.Key)...)
		return err
	})
}

// Session implements users.SessionStore.
func (s *Store) Session(ctx context.Context, sessionID id.ID) (*users.Session, error) {
	session, found, err := sqlitedb.One(ctx, s.db, sessionFields, "SELECT "+sessionColumns+" FROM sessions WHERE id = ?", sessionID)
	if !found {
		return nil, err
	}
	return &session, nil
}

// SessionsOf implements users.SessionStore.
func (s *Store) SessionsOf(ctx context.Context, query page.Query) ([]users.Session, error) {
	return sqlitedb.All(ctx, s.db, sessionFields,
		"SELECT "+sessionColumns+" FROM sessions WHERE user_id = ? AND id < ? ORDER BY id DESC LIMIT +?", query.Owner, cmp.Or(query.After, "~"), query.Limit)
}

// Rotate implements users.SessionStore.
func (s *Store) Rotate(ctx context.Context, session id.ID, from string, next users.Refresh) (bool, error) {
	changed, err := s.db.Exec(ctx,
		"UPDATE sessions SET refresh_hash = ?, previous_hash = ?, rotated_at = ?, expires_at = ? WHERE id = ? AND refresh_hash = ?",
		next.Hash, next.PreviousHash, sqlitedb.Time(&next.RotatedAt), sqlitedb.Time(&next.ExpiresAt), session, from)
	return changed > 0, err
}

// SetDevice implements users.SessionStore.
func (s *Store) SetDevice(ctx context.Context, session id.ID, d device.Device) error {
	_, err := s.db.Exec(ctx, "UPDATE sessions SET device = ? WHERE id = ?", sqlitedb.JSON(&d), session)
	return err
}

// SetResume implements users.SessionStore.
func (s *Store) SetResume(ctx context.Context, session id.ID, state string) error {
	_, err := s.db.Exec(ctx, "UPDATE sessions SET resume = ? WHERE id = ?", state, session)
	return err
}

// DeleteSession implements users.SessionStore.
func (s *Store) DeleteSession(ctx context.Context, session id.ID) error {
	_, err := s.db.Exec(ctx, "DELETE FROM sessions WHERE id = ?", session)
	return err
}

// DeleteExpired implements users.SessionStore.
func (s *Store) DeleteExpired(ctx context.Context, before time.Time) error {
	_, err := s.db.Exec(ctx, "DELETE FROM sessions WHERE expires_at < ?", sqlitedb.Time(&before))
	return err
}
