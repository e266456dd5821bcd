package sqlite

import (
	"context"
	"time"

	"tidings/internal/id"
	"tidings/internal/sqlitedb"
)

// Due implements media.ExpiryStore.
func (s *Store) Due(ctx context.Context, now time.Time, newest id.ID, limit int) ([]id.ID, error) {
	return sqlitedb.All(ctx, s.db, sqlitedb.Single[id.ID], `
		SELECT id FROM media WHERE due = -1
		UNION ALL SELECT id FROM media WHERE due BETWEEN 1 AND ?
		UNION ALL SELECT id FROM media WHERE due = 0 AND id < ? LIMIT +?`, now.UnixMilli(), newest, limit)
}

// Postpone implements media.ExpiryStore.
func (s *Store) Postpone(ctx context.Context, ids []id.ID, until time.Time) error {
	_, err := s.db.Exec(ctx, "UPDATE media SET due = max(due, ?) WHERE id IN (SELECT value FROM json_each(?))", until.UnixMilli(), sqlitedb.JSON(&ids))
	return err
}

// Reserve implements media.ExpiryStore.
func (s *Store) Reserve(ctx context.Context, owner id.ID, ids []id.ID, until time.Time) (int, error) {
	reserved, err := s.db.Exec(ctx, `
		UPDATE media SET due = max(due, ?) WHERE id IN (SELECT value FROM json_each(?)) AND owner_id = ? AND due != -1`,
		until.UnixMilli(), sqlitedb.JSON(&ids), owner)
	return int(reserved), err
}

// Condemn implements media.ExpiryStore.
func (s *Store) Condemn(ctx context.Context, ids []id.ID, now time.Time) (condemned []id.ID, err error) {
	err = s.db.Write(ctx, func(tx *sqlitedb.Tx) (err error) {
		condemned, err = sqlitedb.All(ctx, tx, sqlitedb.Single[id.ID], `
			UPDATE media SET due = -1 WHERE id IN (SELECT value FROM json_each(?)) AND +due <= ? RETURNING id`,
			sqlitedb.JSON(&ids), now.UnixMilli())
		return err
	})
	return condemned, err
}
