// Package sqlite owns the embedded storage of accounts, login sessions and partners.
package sqlite

import (
	"context"
	"embed"

	"tidings/internal/events"
	outbox "tidings/internal/events/sqlite"
	"tidings/internal/id"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/users"
)

//go:embed migrations
var migrations embed.FS

// Store implements users.Store, users.SessionStore, partners.Store and partners.UsageStore.
type Store struct {
	*outbox.Outbox
	db *sqlitedb.DB
}

// Open brings the tables up to date.
func Open(ctx context.Context, db *sqlitedb.DB) (*Store, error) {
	box, err := outbox.OpenOutbox(ctx, db)
	if err != nil {
		return nil, err
	}
	return &Store{Outbox: box, db: db}, db.Migrate(ctx, "users", migrations, "migrations")
}

// Create implements users.Store.
func (s *Store) Create(ctx context.Context, account users.Registration) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		if added, err := s.insert(tx, account); added || err != nil {
			return err
		}
		_, taken, err := sqlitedb.One(ctx, tx, sqlitedb.Single[int], "SELECT 1 FROM users WHERE handle_key = ?", account.HandleKey)
		switch {
		case err != nil:
			return err
		case taken:
			return users.ErrHandleTaken
		default:
			return users.ErrEmailTaken
		}
	})
}

// CreateMissing implements users.Store.
func (s *Store) CreateMissing(ctx context.Context, accounts []users.Registration) (created int, err error) {
	err = s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		for _, account := range accounts {
			added, err := s.insert(tx, account)
			if err != nil {
				return err
			}
			if added {
				created++
			}
		}
		return nil
	})
	return created, err
}

func (s *Store) insert(tx *sqlitedb.Tx, account users.Registration) (bool, error) {
	account.Version = 1
	added, err := tx.Exec("INSERT INTO users (id, version, "+writtenColumns+", handle_key) VALUES (?1, ?2, "+writtenValues+", ?20) ON CONFLICT DO NOTHING",
		append(accountFields(&account.Account), account.HandleKey)...)
	if added == 0 {
		return false, err
	}
	return true, s.recordAll(tx, account.Events, 1)
}

// UpdateProfile implements users.Store.
func (s *Store) UpdateProfile(ctx context.Context, user id.ID, change users.ProfileChange, event events.Event) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		version, found, err := sqlitedb.One(ctx, tx, sqlitedb.Single[int64], `
			UPDATE users SET display_name = coalesce(?, display_name), bio = coalesce(?, bio),
				avatar_id = coalesce(?, avatar_id), private = coalesce(?, private), version = version + 1
			WHERE id = ? RETURNING version`, change.DisplayName, change.Bio, change.AvatarID, change.Private, user)
		if !found {
			return err
		}
		return s.Record(tx, event.At(version))
	})
}

// Users implements users.Store.
func (s *Store) Users(ctx context.Context, ids []id.ID) (map[id.ID]*users.User, error) {
	return sqlitedb.Objects[id.ID](ctx, s.db, userFields,
		"SELECT id, "+userColumns+" FROM "+sqlitedb.Matching("users", "id"), sqlitedb.JSON(&ids))
}

// Resolve implements users.Store.
func (s *Store) Resolve(ctx context.Context, handleKeys []string) (map[string]id.ID, error) {
	return sqlitedb.Map[string](ctx, s.db, sqlitedb.Single[id.ID],
		"SELECT handle_key, id FROM users WHERE handle_key IN (SELECT value FROM json_each(?))", sqlitedb.JSON(&handleKeys))
}

// Scan implements users.Store.
func (s *Store) Scan(ctx context.Context, after id.ID, limit int) ([]id.ID, error) {
	return sqlitedb.All(ctx, s.db, sqlitedb.Single[id.ID], "SELECT id FROM users WHERE id > ? ORDER BY id LIMIT +?", after, limit)
}
