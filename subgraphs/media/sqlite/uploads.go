package sqlite

import (
	"context"
	"time"

	"tidings/internal/id"
	"tidings/internal/idempotency"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/media/resumable"
)

// Uploads implements resumable.Store.
type Uploads struct{ db *sqlitedb.DB }

// NewUploads returns the uploads in a file that Open brings up to date.
func NewUploads(db *sqlitedb.DB) Uploads { return Uploads{db} }

// Create implements resumable.Store.
func (s Uploads) Create(ctx context.Context, u resumable.Upload, key idempotency.Key) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		if err := idempotency.Refuse(keyed(ctx, tx, "uploads", u.OwnerID, key)); err != nil {
			return err
		}
		_, err := tx.Exec(`
			INSERT INTO uploads (id, owner_id, size, received, parts, busy_until, done, expires_at, version, idempotency_key)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			u.ID, u.OwnerID, u.Size, u.Offset, sqlitedb.JSON(&u.Parts), u.BusyUntil.UnixMilli(), u.Done, u.ExpiresAt.UnixMilli(), u.Version, key)
		return err
	})
}

// Replace implements resumable.Store.
func (s Uploads) Replace(ctx context.Context, u resumable.Upload) (bool, error) {
	changed, err := s.db.Exec(ctx, `
		UPDATE uploads SET received = ?, parts = ?, busy_until = ?, done = ?, expires_at = ?, version = version + 1
		WHERE id = ? AND version = ?`,
		u.Offset, sqlitedb.JSON(&u.Parts), u.BusyUntil.UnixMilli(), u.Done, u.ExpiresAt.UnixMilli(), u.ID, u.Version-1)
	return changed > 0, err
}

// Delete implements resumable.Store.
func (s Uploads) Delete(ctx context.Context, upload id.ID) error {
	_, err := s.db.Exec(ctx, "DELETE FROM uploads WHERE id = ?", upload)
	return err
}

// Upload implements resumable.Store.
func (s Uploads) Upload(ctx context.Context, upload id.ID) (resumable.Upload, bool, error) {
	return sqlitedb.One(ctx, s.db, func(u *resumable.Upload) []any {
		return []any{
			&u.ID, &u.OwnerID, &u.Size, &u.Offset, sqlitedb.JSON(&u.Parts), sqlitedb.Time(&u.BusyUntil), &u.Done, sqlitedb.Time(&u.ExpiresAt), &u.Version,
		}
	}, "SELECT id, owner_id, size, received, parts, busy_until, done, expires_at, version FROM uploads WHERE id = ?", upload)
}

// CountOpen implements resumable.Store.
func (s Uploads) CountOpen(ctx context.Context, owner id.ID, now time.Time) (int, error) {
	count, _, err := sqlitedb.One(ctx, s.db, sqlitedb.Single[int],
		"SELECT count(*) FROM uploads WHERE owner_id = ? AND done = 0 AND expires_at > ?", owner, now.UnixMilli())
	return count, err
}

// Owned implements resumable.Store.
func (s Uploads) Owned(ctx context.Context, owner id.ID, limit int) ([]id.ID, error) {
	return sqlitedb.All(ctx, s.db, sqlitedb.Single[id.ID], "SELECT id FROM uploads WHERE owner_id = ? LIMIT +?", owner, limit)
}

// Expired implements resumable.Store.
func (s Uploads) Expired(ctx context.Context, now time.Time, limit int) ([]id.ID, error) {
	return sqlitedb.All(ctx, s.db, sqlitedb.Single[id.ID], "SELECT id FROM uploads WHERE expires_at <= ? LIMIT +?", now.UnixMilli(), limit)
}
