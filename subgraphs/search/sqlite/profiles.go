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
	from := "profiles WHERE"
	if len(query.Phrases) > 0 {
		from = "profile_terms CROSS JOIN profiles ON slot = profile_terms.rowid WHERE profile_terms MATCH ?1 AND"
	}
	return sqlitedb.All(ctx, x.db, func(e *page.Entry) []any { return []any{&e.Position, &e.ID} }, `
		SELECT handle, id FROM `+from+` handle >= max(?2, ?3) AND handle != ?3 AND handle < ?2 || char(127)
			AND (?4 = '' OR instr(handle, ?4) != 1)
		ORDER BY handle LIMIT ?5`,
		match(query.Phrases, nil), query.HandlePrefix, query.AfterHandle, query.NotHandlePrefix, query.Limit)
}
