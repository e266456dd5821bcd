package sqlite

import (
	"context"

	"tidings/internal/id"
	"tidings/internal/idempotency"
	"tidings/internal/sqlitedb"
)

// Keyed implements moderation.Store.
func (s *Store) Keyed(ctx context.Context, account id.ID, key idempotency.Key) (id.ID, error) {
	return keyed(ctx, s.db, account, key)
}

func keyed(ctx context.Context, r sqlitedb.Reader, account id.ID, key idempotency.Key) (id.ID, error) {
	made, _, err := sqlitedb.One(ctx, r, sqlitedb.Single[id.ID], "SELECT made_id FROM moderation_keys WHERE account_id = ? AND key = ?", account, key)
	return made, err
}

// claim has a key stand for a thing, unless it stands for another.
func claim(ctx context.Context, tx *sqlitedb.Tx, account id.ID, key idempotency.Key, made id.ID) error {
	if key == "" {
		return nil
	}
	if err := idempotency.Refuse(keyed(ctx, tx, account, key)); err != nil {
		return err
	}
	_, err := tx.Exec("INSERT INTO moderation_keys VALUES (?, ?, ?)", account, key, made)
	return err
}
