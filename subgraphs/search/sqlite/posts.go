package sqlite

import (
	"cmp"
	"context"
	"fmt"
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
	tables, slot, f := selectPosts(query)
	first, _ := slots(query.From)
	last := int64(math.MaxInt64)
	if query.Before != "" {
		_, last = slots(query.Before)
	}
	f.where(slot+" <= %s", last)
	f.where("+id >= %s", query.From) // The + keeps the planner off that column's index.
	f.where("+id < %s", cmp.Or(query.Before, "\x7f"))
	statement := fmt.Sprintf(`
		SELECT id FROM %[1]s AND %[2]s >= coalesce((
			SELECT slot & ~%[3]d FROM %[1]s AND %[2]s >= %[4]s ORDER BY %[2]s DESC LIMIT 1 OFFSET %[5]s - 1
		), %[4]s)
		ORDER BY +id DESC LIMIT %[5]s`, tables+f.String(), slot, arrivalMask, f.bind(first), f.bind(query.Limit))
	return sqlitedb.All(ctx, x.db, sqlitedb.Single[id.ID], statement, f.args...)
}

// selectPosts walks the matches of the terms, unless there are none to match or the authors' posts are
// likely to be fewer. slot is the column by which that walk is ordered.
func selectPosts(query search.PostQuery) (tables, slot string, f *filter) {
	const has = "EXISTS (SELECT 1 FROM post_terms t WHERE t.post_terms MATCH %s AND t.rowid = slot)"
	tables, slot, f = "posts", "slot", &filter{}
	wanted := clauses(query.Phrases, query.Tags)
	if len(query.AnyTag) > 0 {
		wanted = append(wanted, "("+strings.Join(clauses(nil, query.AnyTag), " OR ")+")")
	}
	all, unwanted := strings.Join(wanted, " AND "), strings.Join(clauses(query.NotPhrases, query.NotTags), " OR ")
	if all != "" && unwanted != "" {
		all, unwanted = "("+all+") NOT ("+unwanted+")", ""
	}
	switch {
	case all != "" && len(query.Authors) == 0:
		tables, slot = "post_terms CROSS JOIN posts ON slot = post_terms.rowid", "post_terms.rowid"
		f.where("post_terms MATCH %s", all)
	case all != "":
		f.where(has, all)
	case unwanted != "":
		f.where("NOT "+has, unwanted)
	}
	if len(query.Authors) == 1 { // Unlike IN, this reads the index in order.
		f.where("author_id = %s", query.Authors[0])
	} else if len(query.Authors) > 1 {
		f.where("author_id IN (SELECT value FROM json_each(%s))", sqlitedb.JSON(&query.Authors))
	}
	if len(query.NotAuthors) > 0 {
		f.where("author_id NOT IN (SELECT value FROM json_each(%s))", sqlitedb.JSON(&query.NotAuthors))
	}
	return tables, slot, f
}
