package sqlite

import (
	"context"

	"tidings/internal/id"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/feed"
)

func versionFields(v *feed.Version) []any {
	return []any{&v.Text, &v.ContentWarning, &v.Language, sqlitedb.Time(&v.CreatedAt)}
}

// EditPost implements feed.EditStore.
func (s *Store) EditPost(ctx context.Context, postID id.ID, key string, revise feed.Revise) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		_, repeated, err := sqlitedb.One(ctx, tx, sqlitedb.Single[int],
			"SELECT number FROM versions WHERE post_id = ? AND idempotency_key = ? AND idempotency_key != ''", postID, key)
		if repeated || err != nil {
			return err
		}
		before, found, err := livePost(ctx, tx, postID)
		if !found {
			return err
		}
		after, event, err := revise(before)
		if after == nil {
			return err
		}
		if _, err := tx.Exec("INSERT INTO versions (text, content_warning, language, created_at, post_id, number, idempotency_key) VALUES (?, ?, ?, ?, ?, ?, ?)",
			append(versionFields(new(before.Current())), postID, before.Edits, key)...); err != nil {
			return err
		}
		if _, err := tx.Exec(`
			UPDATE posts SET text = ?, content_warning = ?, language = ?, hashtags = ?, mention_ids = ?, edits = ?, edited_at = ?, version = version + 1
			WHERE id = ?`, after.Text, after.ContentWarning, after.Language, sqlitedb.JSON(&after.Hashtags), sqlitedb.JSON(&after.MentionIDs),
			after.Edits, sqlitedb.JSON(&after.EditedAt), postID); err != nil {
			return err
		}
		if err := listIn(tx, before.Channels(), postID, false); err != nil {
			return err
		}
		if err := listIn(tx, after.Channels(), postID, true); err != nil {
			return err
		}
		return s.Record(tx, event.At(before.Version+1))
	})
}

// Versions implements feed.EditStore.
func (s *Store) Versions(ctx context.Context, posts []id.ID) (map[id.ID][]feed.Version, error) {
	type row struct {
		feed.Version
		post id.ID
	}
	rows, err := sqlitedb.All(ctx, s.db, func(r *row) []any { return append(versionFields(&r.Version), &r.post) }, `
		SELECT text, content_warning, language, created_at, post_id FROM versions
		WHERE post_id IN (SELECT value FROM json_each(?)) ORDER BY post_id, number`, sqlitedb.JSON(&posts))
	versions := map[id.ID][]feed.Version{}
	for _, r := range rows {
		versions[r.post] = append(versions[r.post], r.Version)
	}
	return versions, err
}
