package sqlite

import (
	"context"

	"tidings/internal/id"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/notifications"
)

// EraseAccount implements notifications.PersonalStore.
func (s *Store) EraseAccount(ctx context.Context, account id.ID, limit int) (more bool, err error) {
	err = s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		erased, err := sqlitedb.All(ctx, tx, func(a *notifications.Act) []any { return []any{&a.RecipientID, &a.NotificationID} }, `
			DELETE FROM acts WHERE rowid IN (
				SELECT rowid FROM acts WHERE actor_id = ?1
				UNION ALL SELECT rowid FROM acts WHERE recipient_id = ?1 AND active
				UNION ALL SELECT rowid FROM acts WHERE recipient_id = ?1 AND NOT active LIMIT +?2)
			RETURNING recipient_id, notification_id`, account, limit)
		if err != nil {
			return err
		}
		more = len(erased) > 0
		for _, act := range erased {
			if err := relist(tx, act); err != nil {
				return err
			}
		}
		for _, statement := range []string{
			"DELETE FROM read_marks WHERE recipient_id = ?", "DELETE FROM preferences WHERE user_id = ?",
			"DELETE FROM changes WHERE recipient_id = ?", "DELETE FROM heads WHERE recipient_id = ?",
		} {
			if _, err := tx.Exec(statement, account); err != nil {
				return err
			}
		}
		return nil
	})
	return more, err
}

// relist moves an act's notification to its latest active act, or out of the inbox.
func relist(tx *sqlitedb.Tx, act notifications.Act) error {
	if _, err := tx.Exec("DELETE FROM inbox WHERE id = ?", act.NotificationID); err != nil {
		return err
	}
	_, err := tx.Exec(`
		INSERT INTO inbox (id, recipient_id, position)
		SELECT notification_id, recipient_id, position FROM acts
		WHERE recipient_id = ? AND notification_id = ? AND active ORDER BY position DESC LIMIT 1`,
		act.RecipientID, act.NotificationID)
	return err
}

// ForgetPosts implements notifications.PersonalStore.
func (s *Store) ForgetPosts(ctx context.Context, posts []id.ID) error {
	_, err := s.db.Exec(ctx, "DELETE FROM removed_posts WHERE id IN (SELECT value FROM json_each(?))", sqlitedb.JSON(&posts))
	return err
}
