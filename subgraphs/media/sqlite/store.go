// Package sqlite owns the embedded storage of what is known of uploads.
package sqlite

import (
	"context"
	"embed"

	"tidings/internal/events"
	outbox "tidings/internal/events/sqlite"
	"tidings/internal/id"
	"tidings/internal/idempotency"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/media"
)

//go:embed migrations
var migrations embed.FS

// Store implements media.Store.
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
	return &Store{Outbox: box, db: db}, db.Migrate(ctx, "media", migrations, "migrations")
}

// Create implements media.Store.
func (s *Store) Create(ctx context.Context, m media.Media, key idempotency.Key, event events.Event) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		if err := idempotency.Refuse(keyed(ctx, tx, "media", m.OwnerID, key)); err != nil {
			return err
		}
		return s.change(ctx, tx, event, `
			INSERT INTO media (id, owner_id, alt_text, status, failure, kind, width, height, duration_seconds, files, idempotency_key, version)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 1) RETURNING version`,
			m.ID, m.OwnerID, m.AltText, m.Status, m.Failure, m.Kind, m.Width, m.Height, m.DurationSeconds, sqlitedb.JSON(&m.Files), key)
	})
}

// Keyed implements media.Store.
func (s *Store) Keyed(ctx context.Context, owner id.ID, key idempotency.Key) (id.ID, error) {
	return keyed(ctx, s.db, "media", owner, key)
}

func keyed(ctx context.Context, r sqlitedb.Reader, table string, owner id.ID, key idempotency.Key) (id.ID, error) {
	first, _, err := sqlitedb.One(ctx, r, sqlitedb.Single[id.ID],
		"SELECT id FROM "+table+" WHERE owner_id = ? AND idempotency_key = ? AND idempotency_key != ''", owner, key)
	return first, err
}

// Finish implements media.Store.
func (s *Store) Finish(ctx context.Context, mediaID id.ID, c media.Content, event events.Event) (exists bool, err error) {
	err = s.db.Write(ctx, func(tx *sqlitedb.Tx) (err error) {
		if _, exists, err = sqlitedb.One(ctx, tx, sqlitedb.Single[int], "SELECT 1 FROM media WHERE id = ?", mediaID); !exists {
			return err
		}
		return s.change(ctx, tx, event, `
			UPDATE media SET status = ?, failure = ?, kind = ?, width = ?, height = ?, duration_seconds = ?, files = ?,
				blur_hash = ?, colour = ?, percent = 0, version = version + 1
			WHERE id = ? AND status = ? RETURNING version`,
			c.Status, c.Failure, c.Kind, c.Width, c.Height, c.DurationSeconds, sqlitedb.JSON(&c.Files), c.BlurHash, c.Colour, mediaID, media.Processing)
	})
	return exists, err
}

// SetPercent implements media.Store.
func (s *Store) SetPercent(ctx context.Context, mediaID id.ID, percent int) error {
	_, err := s.db.Exec(ctx, "UPDATE media SET percent = max(percent, ?) WHERE id = ? AND status = ?", percent, mediaID, media.Processing)
	return err
}

// SetAltText implements media.Store.
func (s *Store) SetAltText(ctx context.Context, mediaID id.ID, altText *string, event events.Event) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		return s.change(ctx, tx, event, `
			UPDATE media SET alt_text = ?1, version = version + 1
			WHERE id = ?2 AND alt_text IS NOT ?1 RETURNING version`, altText, mediaID)
	})
}

// change runs a statement, and records the event at the version that it returns, if it returns one.
func (s *Store) change(ctx context.Context, tx *sqlitedb.Tx, event events.Event, statement string, args ...any) error {
	version, changed, err := sqlitedb.One(ctx, tx, sqlitedb.Single[int64], statement, args...)
	if !changed || err != nil {
		return err
	}
	return s.Record(tx, event.At(version))
}

// Delete implements media.Store.
func (s *Store) Delete(ctx context.Context, ids []id.ID) error {
	_, err := s.db.Exec(ctx, "DELETE FROM media WHERE id IN (SELECT value FROM json_each(?))", sqlitedb.JSON(&ids))
	return err
}

// Media implements media.Store.
func (s *Store) Media(ctx context.Context, ids []id.ID) (map[id.ID]*media.Media, error) {
	return sqlitedb.Objects[id.ID](ctx, s.db, func(m *media.Media) []any {
		return []any{
			&m.ID, &m.OwnerID, &m.AltText, &m.Status, &m.Failure, &m.Kind, &m.Width, &m.Height, &m.DurationSeconds,
			sqlitedb.JSON(&m.Files), &m.BlurHash, &m.Colour, &m.Percent, &m.Version,
		}
	}, `SELECT id, id, owner_id, alt_text, status, failure, kind, width, height, duration_seconds, files, blur_hash, colour, percent, version
		FROM media WHERE id IN (SELECT value FROM json_each(?))`, sqlitedb.JSON(&ids))
}
