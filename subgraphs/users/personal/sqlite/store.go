// Package sqlite owns the embedded storage of the erasures that are under way.
package sqlite

import (
	"context"
	"embed"
	"time"

	"tidings/internal/id"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/users/personal"
)

//go:embed migrations
var migrations embed.FS

// Store implements personal.Store.
type Store struct{ db *sqlitedb.DB }

// Open brings the table up to date.
func Open(ctx context.Context, db *sqlitedb.DB) (*Store, error) {
	return &Store{db}, db.Migrate(ctx, "personal", migrations, "migrations")
}

func fields(e *personal.Erasure) []any {
	return []any{&e.Account, &e.Stage, sqlitedb.Time(&e.Due), &e.Version}
}

// Request implements personal.Store.
func (s *Store) Request(ctx context.Context, account id.ID, due time.Time) error {
	_, err := s.db.Exec(ctx, "INSERT INTO erasures VALUES (?1, ?2, ?3, 1) ON CONFLICT DO UPDATE SET stage = ?4, version = version + 1 WHERE stage >= ?4",
		account, personal.Retracting, sqlitedb.Time(&due), personal.Rechecking)
	return err
}

// Due implements personal.Store.
func (s *Store) Due(ctx context.Context, now time.Time, limit int) ([]personal.Erasure, error) {
	return sqlitedb.All(ctx, s.db, fields, "SELECT account_id, stage, due_at, version FROM erasures WHERE due_at <= ? ORDER BY due_at LIMIT +?", sqlitedb.Time(&now), limit)
}

// Save implements personal.Store.
func (s *Store) Save(ctx context.Context, e personal.Erasure) (bool, error) {
	changed, err := s.db.Exec(ctx, "UPDATE erasures SET stage = ?2, due_at = ?3, version = ?4 + 1 WHERE account_id = ?1 AND version = ?4", fields(&e)...)
	return changed > 0, err
}

// Finish implements personal.Store.
func (s *Store) Finish(ctx context.Context, e personal.Erasure) error {
	_, err := s.db.Exec(ctx, "DELETE FROM erasures WHERE account_id = ? AND version = ?", e.Account, e.Version)
	return err
}

// Bury implements personal.Store.
func (s *Store) Bury(ctx context.Context, tombstone string) error {
	_, err := s.db.Exec(ctx, "INSERT INTO tombstones VALUES (?) ON CONFLICT DO NOTHING", tombstone)
	return err
}

// Buried implements personal.Store.
func (s *Store) Buried(ctx context.Context, tombstone string) (bool, error) {
	_, found, err := sqlitedb.One(ctx, s.db, sqlitedb.Single[int], "SELECT 1 FROM tombstones WHERE digest = ?", tombstone)
	return found, err
}
