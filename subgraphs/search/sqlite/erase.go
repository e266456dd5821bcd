package sqlite

import (
	"context"
	"errors"

	"tidings/internal/id"
	"tidings/internal/sqlitedb"
)

const (
	eraseBatch = 500
	mergePages = 200
)

// Erase implements search.Index.
func (x *Index) Erase(ctx context.Context, account id.ID) (more bool, err error) {
	err = x.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		posts, err := sqlitedb.All(ctx, tx, sqlitedb.Single[int64],
			"DELETE FROM posts WHERE slot IN (SELECT slot FROM posts WHERE author_id = ? LIMIT +?) RETURNING slot", account, eraseBatch)
		if err != nil {
			return err
		}
		more = len(posts) == eraseBatch
		if _, err := tx.Exec("DELETE FROM post_terms WHERE rowid IN (SELECT value FROM json_each(?))", sqlitedb.JSON(&posts)); err != nil {
			return err
		}
		if _, err := tx.Exec("DELETE FROM profile_terms WHERE rowid = (SELECT slot FROM profiles WHERE id = ?)", account); err != nil {
			return err
		}
		_, err = tx.Exec("DELETE FROM profiles WHERE id = ?", account)
		return err
	})
	return more, errors.Join(err, x.DropUses(ctx, account), x.removeUses(ctx, "recipient_id = ? AND recipient_id != ''", account))
}

// Compact implements search.Index. It is FTS5's optimize in steps that take turns with other writes: a
// negative count starts a merge of every segment, and a positive one carries it on.
func (x *Index) Compact(ctx context.Context) error {
	for _, table := range []string{"post_terms", "profile_terms"} {
		for pages, more := -mergePages, true; more; pages = mergePages {
			err := x.db.Write(ctx, func(tx *sqlitedb.Tx) error {
				before, _, err := sqlitedb.One(ctx, tx, sqlitedb.Single[int64], "SELECT total_changes()")
				if err != nil {
					return err
				}
				if _, err := tx.Exec("INSERT INTO "+table+" ("+table+", rank) VALUES ('merge', ?)", pages); err != nil {
					return err
				}
				more, _, err = sqlitedb.One(ctx, tx, sqlitedb.Single[bool], "SELECT total_changes() - ? >= 2", before)
				return err
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}
