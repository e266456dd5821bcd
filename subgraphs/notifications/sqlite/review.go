package sqlite

import (
	"cmp"
	"context"

	"tidings/internal/id"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/notifications"
)

// ActsBy implements notifications.Store.
func (s *Store) ActsBy(ctx context.Context, actor, recipient id.ID, after notifications.Act, limit int) ([]notifications.Act, error) {
	return sqlitedb.All(ctx, s.db, actColumns, selectActs+`
		FROM acts WHERE actor_id = ? AND (recipient_id, notification_id) > (?, ?) AND recipient_id <= ?
		ORDER BY recipient_id, notification_id LIMIT +?`,
		actor, cmp.Or(after.RecipientID, recipient), after.NotificationID, cmp.Or(recipient, "\x7f"), limit)
}

// ActsAbout implements notifications.Store.
func (s *Store) ActsAbout(ctx context.Context, post, actor id.ID) ([]notifications.Act, error) {
	return sqlitedb.All(ctx, s.db, actColumns, selectActs+" FROM acts INDEXED BY acts_by_post WHERE post_id = ? AND post_id != '' AND actor_id = ?", post, actor)
}

// SetHidden implements notifications.Store.
func (s *Store) SetHidden(ctx context.Context, acts []notifications.Act) error {
	if len(acts) == 0 {
		return nil
	}
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		for _, a := range acts {
			_, err := tx.Exec("UPDATE acts SET hidden = ? WHERE notification_id = ? AND actor_id = ? AND version = ?", a.Hidden, a.NotificationID, a.ActorID, a.Version)
			if err != nil {
				return err
			}
		}
		return nil
	})
}
