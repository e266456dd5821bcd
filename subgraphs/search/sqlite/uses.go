package sqlite

import (
	"context"
	"time"

	"tidings/internal/id"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/search"
)

// PutUses implements search.UseIndex.
func (x *Index) PutUses(ctx context.Context, uses []search.Use) error {
	return put(ctx, x.db, uses, func(tx *sqlitedb.Tx, use search.Use) (int64, bool, error) {
		return sqlitedb.One(ctx, tx, sqlitedb.Single[int64], `
			INSERT INTO uses (key, actor_id, recipient_id, at, lasting, version) VALUES (?, ?, ?, ?, ?, ?)
			ON CONFLICT (key) DO UPDATE SET recipient_id = excluded.recipient_id, at = excluded.at, lasting = excluded.lasting, version = excluded.version
			WHERE excluded.version >= version
			RETURNING slot`, use.Key, use.ActorID, use.RecipientID, sqlitedb.Time(&use.At), use.Lasting, use.Version)
	}, func(tx *sqlitedb.Tx, slot int64, use search.Use) (int64, error) {
		if _, err := tx.Exec("DELETE FROM subjects WHERE use = ?", slot); err != nil || len(use.Subjects) == 0 {
			return 0, err
		}
		return tx.Exec("INSERT OR IGNORE INTO subjects (subject, actor_id, use, post_id, at) SELECT value, ?, ?, ?, ? FROM json_each(?)",
			use.ActorID, slot, use.PostID, sqlitedb.Time(&use.At), sqlitedb.JSON(&use.Subjects))
	})
}

// DropUses implements search.UseIndex.
func (x *Index) DropUses(ctx context.Context, actor id.ID) error {
	return x.removeUses(ctx, "actor_id = ?", actor)
}

// SweepUses implements search.UseIndex.
func (x *Index) SweepUses(ctx context.Context, before time.Time) error {
	return x.removeUses(ctx, "NOT lasting AND at < ?", sqlitedb.Time(&before))
}

func (x *Index) removeUses(ctx context.Context, condition string, value any) error {
	return x.db.Drain(ctx, "DELETE FROM uses WHERE slot IN (SELECT slot FROM uses WHERE "+condition+" LIMIT +?)", value, eraseBatch)
}

// Tally implements search.UseIndex. With a time, the uses since are far fewer than all of a prefix.
func (x *Index) Tally(ctx context.Context, query search.TallyQuery) ([]search.Tally, error) {
	table := "subjects"
	if !query.Since.IsZero() {
		table += " INDEXED BY subjects_by_time"
	}
	// No text has the byte 0xff, so that ends the range of a prefix.
	return sqlitedb.All(ctx, x.db, func(t *search.Tally) []any { return []any{&t.Subject, &t.Accounts, &t.First, &t.Last} }, `
		SELECT subject, count(DISTINCT actor_id) AS accounts, min(post_id), max(post_id) FROM `+table+`
		WHERE subject >= ?1 AND subject < ?2 AND at >= ?3
		GROUP BY subject ORDER BY accounts DESC, subject LIMIT +?4`, query.Prefix, query.Prefix+"\xff", sqlitedb.Time(&query.Since), query.Limit)
}
