// Package sqlite owns the embedded storage of MQTT sessions.
package sqlite

import (
	"context"
	"embed"
	"time"

	"tidings/internal/id"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/users/resume"
)

//go:embed migrations
var migrations embed.FS

const (
	byOwner = " WHERE account_id = ?1 AND app_id = ?2"
	byKey   = byOwner + " AND client = ?3"
)

// Store implements resume.Store.
type Store struct{ db *sqlitedb.DB }

// Open brings the table up to date.
func Open(ctx context.Context, db *sqlitedb.DB) (*Store, error) {
	return &Store{db}, db.Migrate(ctx, "resume", migrations, "migrations")
}

// Take implements resume.Store.
func (s *Store) Take(ctx context.Context, key resume.Key, holder string, now time.Time) (state string, err error) {
	err = s.db.Write(ctx, func(tx *sqlitedb.Tx) (err error) {
		state, _, err = sqlitedb.One(ctx, tx, sqlitedb.Single[string],
			"INSERT INTO mqtt_sessions VALUES (?1, ?2, ?3, ?4, '', ?5) ON CONFLICT DO UPDATE SET holder = ?4, used_at = ?5 RETURNING state",
			key.Account, key.App, key.Client, holder, sqlitedb.Time(&now))
		return err
	})
	return state, err
}

// Save implements resume.Store.
func (s *Store) Save(ctx context.Context, key resume.Key, holder, state string, now time.Time) (bool, error) {
	changed, err := s.db.Exec(ctx, "UPDATE mqtt_sessions SET state = ?5, used_at = ?6"+byKey+" AND holder = ?4",
		key.Account, key.App, key.Client, holder, state, sqlitedb.Time(&now))
	return changed > 0, err
}

// Drop implements resume.Store.
func (s *Store) Drop(ctx context.Context, key resume.Key) error {
	return s.delete(ctx, byKey, key.Account, key.App, key.Client)
}

// Expire implements resume.Store.
func (s *Store) Expire(ctx context.Context, before time.Time) error {
	return s.delete(ctx, " WHERE used_at < ?", sqlitedb.Time(&before))
}

// Trim implements resume.Store.
func (s *Store) Trim(ctx context.Context, owner resume.Owner, keep int) error {
	return s.delete(ctx, " WHERE rowid IN (SELECT rowid FROM mqtt_sessions"+byOwner+" ORDER BY used_at DESC LIMIT -1 OFFSET ?3)", owner.Account, owner.App, keep)
}

// Of implements resume.Store.
func (s *Store) Of(ctx context.Context, account id.ID) ([]resume.Session, error) {
	return sqlitedb.All(ctx, s.db, func(r *resume.Session) []any {
		return []any{&r.Account, &r.App, &r.Client, &r.State, sqlitedb.Time(&r.Used)}
	}, "SELECT account_id, app_id, client, state, used_at FROM mqtt_sessions WHERE account_id = ? ORDER BY app_id, client", account)
}

// Erase implements resume.Store.
func (s *Store) Erase(ctx context.Context, account id.ID) error {
	return s.delete(ctx, " WHERE account_id = ?", account)
}

func (s *Store) delete(ctx context.Context, where string, args ...any) error {
	_, err := s.db.Exec(ctx, "DELETE FROM mqtt_sessions"+where, args...)
	return err
}
