// Package sqlite owns the embedded storage of notifications.
package sqlite

import (
	"cmp"
	"context"
	"embed"

	"tidings/internal/events"
	outbox "tidings/internal/events/sqlite"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/notifications"
)

//go:embed migrations
var migrations embed.FS

// Store implements notifications.Store.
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
	return &Store{Outbox: box, db: db}, db.Migrate(ctx, "notifications", migrations, "migrations")
}

// Record implements notifications.Store.
func (s *Store) Record(ctx context.Context, acts []notifications.Act, place func() string, gained func(notifications.Act) events.Event) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		for _, act := range acts {
			first, err := record(ctx, tx, act, place())
			if first && act.Active && err == nil {
				err = s.Outbox.Record(tx, gained(act))
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// record reports whether this is the act's first version.
func record(ctx context.Context, tx *sqlitedb.Tx, act notifications.Act, position string) (first bool, _ error) {
	stored, changed, err := sqlitedb.One(ctx, tx, sqlitedb.Single[string], `
		INSERT INTO acts (notification_id, actor_id, recipient_id, kind, post_id, active, version, position, hidden)
		SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9 WHERE NOT EXISTS (SELECT 1 FROM removed_posts WHERE id = ?5)
		ON CONFLICT DO UPDATE SET active = excluded.active, version = excluded.version, hidden = excluded.hidden WHERE excluded.version > version
		RETURNING position`,
		act.NotificationID, act.ActorID, act.RecipientID, act.Kind, act.PostID, act.Active, act.Version, position, act.Hidden)
	if !changed {
		return false, err
	}
	return stored == position, relist(tx, act)
}

// RemovePost implements notifications.Store.
func (s *Store) RemovePost(ctx context.Context, post id.ID) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		for _, statement := range []string{
			"INSERT INTO removed_posts (id) VALUES (?) ON CONFLICT DO NOTHING",
			"DELETE FROM inbox WHERE id IN (SELECT notification_id FROM acts WHERE post_id = ? AND post_id != '')",
			"DELETE FROM acts WHERE post_id = ? AND post_id != ''",
		} {
			if _, err := tx.Exec(statement, post); err != nil {
				return err
			}
		}
		return nil
	})
}

// MarkRead implements notifications.Store.
func (s *Store) MarkRead(ctx context.Context, recipient id.ID, position string) error {
	_, err := s.db.Exec(ctx, `
		INSERT INTO read_marks (recipient_id, position) VALUES (?, ?)
		ON CONFLICT DO UPDATE SET position = excluded.position WHERE excluded.position > position`, recipient, position)
	return err
}

// Inbox implements notifications.Store.
func (s *Store) Inbox(ctx context.Context, query page.Query, above string) ([]page.Entry, error) {
	return sqlitedb.All(ctx, s.db, func(e *page.Entry) []any { return []any{&e.Position, &e.ID} }, `
		SELECT position, id FROM inbox WHERE recipient_id = ? AND position > ? AND position < ?
		ORDER BY position DESC LIMIT +?`, query.Owner, above, cmp.Or(query.After, "\x7f"), query.Limit)
}

const selectActs = "SELECT notification_id, actor_id, recipient_id, kind, post_id, active, version, position, hidden"

func actColumns(a *notifications.Act) []any {
	return []any{&a.NotificationID, &a.ActorID, &a.RecipientID, &a.Kind, &a.PostID, &a.Active, &a.Version, &a.Position, &a.Hidden}
}

// Acts implements notifications.Store.
func (s *Store) Acts(ctx context.Context, recipient id.ID, ids []id.ID, above string, limit int) (map[id.ID][]notifications.Act, error) {
	acts, err := sqlitedb.All(ctx, s.db, actColumns, selectActs+`
		FROM (SELECT DISTINCT value FROM json_each(?)) AS wanted CROSS JOIN acts ON acts.rowid IN (
			SELECT rowid FROM acts WHERE notification_id = wanted.value AND recipient_id = ? AND active AND position > ?
			ORDER BY position DESC LIMIT +?
		)
		ORDER BY position DESC`, sqlitedb.JSON(&ids), recipient, above, limit)
	groups := map[id.ID][]notifications.Act{}
	for _, act := range acts {
		groups[act.NotificationID] = append(groups[act.NotificationID], act)
	}
	return groups, err
}

// ReadMark implements notifications.Store.
func (s *Store) ReadMark(ctx context.Context, recipient id.ID) (string, error) {
	mark, _, err := sqlitedb.One(ctx, s.db, sqlitedb.Single[string], "SELECT position FROM read_marks WHERE recipient_id = ?", recipient)
	return mark, err
}
