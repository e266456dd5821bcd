package sqlite

import (
	"context"
	"strings"

	"tidings/internal/page"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/search"
)

// PutProfiles implements search.Index.
func (x *Index) PutProfiles(ctx context.Context, profiles []search.ProfileDocument) error {
	return put(ctx, x.db, profiles, func(tx *sqlitedb.Tx, profile search.ProfileDocument) (int64, bool, error) {
		return sqlitedb.One(ctx, tx, sqlitedb.Single[int64], `
			INSERT INTO profiles (id, handle, version) VALUES (?, ?, ?)
			ON CONFLICT (id) DO UPDATE SET handle = excluded.handle, version = excluded.version
			WHERE excluded.version >= version
			RETURNING slot`, profile.ID, profile.Handle, profile.Version)
	}, func(tx *sqlitedb.Tx, slot int64, profile search.ProfileDocument) (int64, error) {
		return tx.Exec("INSERT OR REPLACE INTO profile_terms (rowid, terms) VALUES (?, ?)", slot, strings.Join(profile.Terms, " "))
	})
}

// FindProfiles implements search.Index.
func (x *Index) FindProfiles(ctx context.Context, query search.ProfileQuery) ([]page.Entry, error) {
	tables, f := "profiles", &filter{}
	if len(query.Phrases) > 0 {
		tables = "profile_terms CROSS JOIN profiles ON slot = profile_terms.rowid"
		f.where("profile_terms MATCH %s", strings.Join(clauses(query.Phrases, nil), " AND "))
	}
	f.where("handle >= %s", max(query.HandlePrefix, query.AfterHandle))
	f.where("handle != %s", query.AfterHandle)
	f.where("handle < %s", query.HandlePrefix+"\x7f")
	if query.NotHandlePrefix != "" {
		f.where("instr(handle, %s) != 1", query.NotHandlePrefix)
	}
	if len(query.Among) > 0 {
		f.where("+id IN (SELECT value FROM json_each(%s))", sqlitedb.JSON(&query.Among))
	}
	if len(query.NotAmong) > 0 {
		f.where("id NOT IN (SELECT value FROM json_each(%s))", sqlitedb.JSON(&query.NotAmong))
	}
	statement := "SELECT handle, id FROM " + tables + f.String() + " ORDER BY handle LIMIT " + f.bind(query.Limit)
	return sqlitedb.All(ctx, x.db, func(e *page.Entry) []any { return []any{&e.Position, &e.ID} }, statement, f.args...)
}
