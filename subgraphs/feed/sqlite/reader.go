package sqlite

import (
	"context"

	"tidings/internal/id"
	"tidings/internal/sqlitedb"
)

// The rows stay, since the highest is the log's head.
const blankChanges = "UPDATE changes SET key = 'erased/' || sequence, actor_id = '', post_id = '' WHERE actor_id = ?1"

// EraseChanges implements feed.ActivityStore.
func (s *Store) EraseChanges(ctx context.Context, actor, post id.ID) error {
	_, err := s.db.Exec(ctx, blankChanges+" AND post_id = ?2", actor, post)
	return err
}

// EraseAccount implements feed.ActivityStore. Idempotency keys have gone with their posts.
func (s *Store) EraseAccount(ctx context.Context, account id.ID) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		if _, err := tx.Exec(blankChanges, account); err != nil {
			return err
		}
		_, err := tx.Exec("DELETE FROM pulled_accounts WHERE id = ?", account)
		return err
	})
}
