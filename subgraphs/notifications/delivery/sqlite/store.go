// Package sqlite owns the embedded storage of endpoints and deliveries.
package sqlite

import (
	"cmp"
	"context"
	"embed"
	"time"

	"tidings/internal/id"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/notifications/delivery"
)

//go:embed migrations
var migrations embed.FS

const (
	columns     = `id, channel, endpoint, holder_id, account_id, topic, subject_id, state, status_code, reason, attempts, due_at, expires_at, version`
	deleteBatch = 1000
)

// Store implements delivery.Store.
type Store struct{ db *sqlitedb.DB }

// Open brings the tables up to date.
func Open(ctx context.Context, db *sqlitedb.DB) (*Store, error) {
	return &Store{db}, db.Migrate(ctx, "delivery", migrations, "migrations")
}

func fields(d *delivery.Delivery) []any {
	return []any{
		&d.ID, &d.Channel, &d.Endpoint, &d.HolderID, &d.AccountID, &d.Topic, &d.SubjectID,
		&d.State, &d.StatusCode, &d.Reason, &d.Attempts, sqlitedb.Time(&d.Due), sqlitedb.Time(&d.ExpiresAt), &d.Version,
	}
}

func (s *Store) exec(ctx context.Context, text string, args ...any) error {
	_, err := s.db.Exec(ctx, text, args...)
	return err
}

// Add implements delivery.Store.
func (s *Store) Add(ctx context.Context, deliveries []delivery.Delivery) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		for _, d := range deliveries {
			if _, err := tx.Exec(`INSERT INTO deliveries (`+columns+`) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`, fields(&d)...); err != nil {
				return err
			}
		}
		return nil
	})
}

// Due implements delivery.Store.
func (s *Store) Due(ctx context.Context, now time.Time, channels []delivery.Channel, busy []string, limit int) ([]delivery.Delivery, error) {
	return sqlitedb.All(ctx, s.db, fields, `
		SELECT `+columns+` FROM deliveries
		WHERE state = 'PENDING' AND due_at <= ? AND channel IN (SELECT value FROM json_each(?)) AND endpoint NOT IN (SELECT value FROM json_each(?))
		ORDER BY due_at LIMIT +?`, sqlitedb.Time(&now), sqlitedb.JSON(&channels), sqlitedb.JSON(&busy), limit)
}

// Save implements delivery.Store.
func (s *Store) Save(ctx context.Context, d delivery.Delivery) (bool, error) {
	changed, err := s.db.Exec(ctx, `
		UPDATE deliveries SET state = ?, status_code = ?, reason = ?, attempts = ?, due_at = ?, expires_at = ?, version = version + 1
		WHERE id = ? AND version = ?`,
		d.State, d.StatusCode, d.Reason, d.Attempts, sqlitedb.Time(&d.Due), sqlitedb.Time(&d.ExpiresAt), d.ID, d.Version)
	return changed > 0 && err == nil, err
}

// Deliveries implements delivery.Store.
func (s *Store) Deliveries(ctx context.Context, f delivery.Filter, limit int) ([]delivery.Delivery, error) {
	indexed := `account_id = ?3`
	if f.ID != "" {
		indexed = `id = ?1`
	} else if f.HolderID != "" {
		indexed = `holder_id = ?2`
	}
	return sqlitedb.All(ctx, s.db, fields, `
		SELECT `+columns+` FROM deliveries
		WHERE `+indexed+` AND ?1 IN ('', id) AND ?2 IN ('', holder_id) AND ?3 IN ('', account_id) AND ?4 IN ('', state) AND id < ?5
		ORDER BY id DESC LIMIT +?6`, f.ID, f.HolderID, f.AccountID, f.State, cmp.Or(f.Before, "\x7f"), limit)
}

// Backlog implements delivery.Store.
func (s *Store) Backlog(ctx context.Context) ([]delivery.Backlog, error) {
	type row struct {
		delivery.Backlog
		first id.ID
	}
	rows, err := sqlitedb.All(ctx, s.db, func(r *row) []any { return []any{&r.Channel, &r.Waiting, &r.first} },
		`SELECT channel, count(*), min(id) FROM deliveries INDEXED BY deliveries_due WHERE state = 'PENDING' GROUP BY channel ORDER BY channel`)
	backlog := make([]delivery.Backlog, len(rows))
	for i, r := range rows {
		backlog[i] = delivery.Backlog{Channel: r.Channel, Waiting: r.Waiting, Oldest: r.first.Time()}
	}
	return backlog, err
}

// DeleteExpired implements delivery.Store.
func (s *Store) DeleteExpired(ctx context.Context, before time.Time) error {
	return s.delete(ctx, `expires_at < ?`, sqlitedb.Time(&before))
}

// Erase implements delivery.Store.
func (s *Store) Erase(ctx context.Context, account id.ID) error {
	if err := s.exec(ctx, `DELETE FROM endpoints WHERE owner_id = ?`, account); err != nil {
		return err
	}
	return s.delete(ctx, `account_id = ?`, account)
}

// delete works in batches, so that other writes get a turn.
func (s *Store) delete(ctx context.Context, where string, arg any) error {
	for {
		deleted, err := s.db.Exec(ctx, `DELETE FROM deliveries WHERE id IN (SELECT id FROM deliveries WHERE `+where+` LIMIT +?)`, arg, deleteBatch)
		if deleted < deleteBatch || err != nil {
			return err
		}
	}
}
