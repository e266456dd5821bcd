package sqlite

import (
	"cmp"
	"context"
	"math"
	"strings"

	"tidings/internal/id"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/search"
)

// FTS5 walks matches in rowid order and can stop early, while any other order sorts them all. So a
// post's slot is the millisecond of its ID, followed by a count of the arrivals in that millisecond.
const (
	arrivalBits = 20
	arrivalMask = 1<<arrivalBits - 1
)

// slots returns the range of slots for the millisecond of an ID.
func slots(post id.ID) (first, last int64) {
	first = min(max(post.Time().UnixMilli(), 0), math.MaxInt64>>arrivalBits) << arrivalBits
	return first, first | arrivalMask
}

// PutPosts implements search.Index.
func (x *Index) PutPosts(ctx context.Context, posts []search.PostDocument) error {
	return put(ctx, x.db, posts, func(tx *sqlitedb.Tx, post search.PostDocument) (int64, bool, error) {
		first, last := slots(post.ID)
		return sqlitedb.One(ctx, tx, sqlitedb.Single[int64], `
			INSERT INTO posts (slot, id, author_id, version)
			VALUES (coalesce((SELECT max(slot) + 1 FROM posts WHERE slot BETWEEN ?1 AND ?2), ?1), ?3, ?4, ?5)
			ON CONFLICT (id) DO UPDATE SET version = excluded.version WHERE excluded.version >= version
			RETURNING slot`, first, last, post.ID, post.AuthorID, post.Version)
	}, func(tx *sqlitedb.Tx, slot int64, post search.PostDocument) (int64, error) {
		return tx.Exec("INSERT OR REPLACE INTO post_terms (rowid, terms, tags) VALUES (?, ?, ?)",
			slot, strings.Join(post.Terms, " "), strings.Join(post.Tags, " "))
	})
}

// FindPosts implements search.Index. Within a millisecond slots are not in ID order, so it finds
// the millisecond in which the page ends, and sorts the matches from there on.
func (x *Index) FindPosts(ctx context.Context, query search.PostQuery) ([]id.ID, error) {
	last := int64(math.MaxInt64)
	if query.Before != "" {
		_, last = slots(query.Before)
	}
	const matches = `FROM post_terms CROSS JOIN posts ON slot = post_terms.rowid
		WHERE post_terms MATCH ?1 AND post_terms.rowid <= ?2 AND id < ?3`
	return sqlitedb.All(ctx, x.db, sqlitedb.Single[id.ID], `
		SELECT id `+matches+` AND post_terms.rowid >= coalesce((
			SELECT slot & ~?5 `+matches+` ORDER BY post_terms.rowid DESC LIMIT 1 OFFSET ?4 - 1
		), 0)
		ORDER BY id DESC LIMIT ?4`,
		match(query.Phrases, query.Tags), last, cmp.Or(query.Before, "\x7f"), query.Limit, arrivalMask)
}
