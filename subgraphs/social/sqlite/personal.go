package sqlite

import (
	"context"

	"tidings/internal/id"
	"tidings/internal/sqlitedb"
)

const neighbours = `
	SELECT from_id FROM follows WHERE to_id = ?1 UNION ALL SELECT to_id FROM follows WHERE from_id = ?1
	UNION ALL SELECT from_id FROM blocks WHERE to_id = ?1 UNION ALL SELECT to_id FROM blocks WHERE from_id = ?1
	UNION ALL SELECT from_id FROM requests WHERE to_id = ?1 UNION ALL SELECT to_id FROM requests WHERE from_id = ?1
	UNION ALL SELECT from_id FROM mutes WHERE to_id = ?1 UNION ALL SELECT to_id FROM mutes WHERE from_id = ?1
	UNION ALL SELECT from_id FROM dismissals WHERE to_id = ?1 UNION ALL SELECT to_id FROM dismissals WHERE from_id = ?1`

// Neighbours implements social.PersonalStore.
func (s *Store) Neighbours(ctx context.Context, account id.ID, limit int) ([]id.ID, error) {
	others, err := sqlitedb.All(ctx, s.db, sqlitedb.Single[id.ID], neighbours+" LIMIT +?2", account, limit)
	return id.Unique(others), err
}

// Sever implements social.PersonalStore.
func (s *Store) Sever(ctx context.Context, account id.ID, others []id.ID) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		for _, other := range others {
			for _, remove := range []string{removeFollow, removeBlock, removeRequest, removeMute, removeDismissal} {
				if _, err := tx.Exec(remove, account, other); err != nil {
					return err
				}
				if _, err := tx.Exec(remove, other, account); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// EraseAccount implements social.PersonalStore.
func (s *Store) EraseAccount(ctx context.Context, account id.ID) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		if _, joined, err := sqlitedb.One(ctx, tx, sqlitedb.Single[id.ID], neighbours+" LIMIT 1", account); joined || err != nil {
			return err
		}
		if _, err := tx.Exec("DELETE FROM terms WHERE account_id = ?", account); err != nil {
			return err
		}
		_, err := tx.Exec("DELETE FROM accounts WHERE id = ?", account)
		return err
	})
}
