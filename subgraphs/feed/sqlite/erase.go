package sqlite

import (
	"context"

	"tidings/internal/id"
	"tidings/internal/sqlitedb"
)

// The rows stay, since the highest is the log's head.
const blankChanges = "UPDATE changes SET key = 'erased/' || sequence, actor_id = '', post_id = '' WHERE "

// EraseChanges implements feed.ActivityStore.
func (s *Store) EraseChanges(ctx context.Context, posts []id.ID) error {
	_, err := s.db.Exec(ctx, blankChanges+"post_id IN (SELECT value FROM json_each(?))", sqlitedb.JSON(&posts))
	return err
}

// EraseAccount implements feed.ActivityStore. Idempotency keys have gone with their posts.
func (s *Store) EraseAccount(ctx context.Context, account id.ID) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		for _, statement := range []string{blankChanges + "actor_id = ?", "DELETE FROM unpushed WHERE account_id = ?", "DELETE FROM markers WHERE owner_id = ?"} {
			if _, err := tx.Exec(statement, account); err != nil {
				return err
			}
		}
		return nil
	})
}
