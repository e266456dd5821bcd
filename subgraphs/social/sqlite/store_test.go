package sqlite_test

import (
	"context"
	"testing"

	"tidings/internal/contract"
	"tidings/internal/sqlitedb"
	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/social/sqlite"
	"tidings/subgraphs/social/storetest"
)

func TestStore(t *testing.T) {
	storetest.Run(t, func(t *testing.T) storetest.Store { return sqlitetest.Store(t, sqlite.Open) })
}

func TestRecount(t *testing.T) {
	var file *sqlitedb.DB
	store := sqlitetest.Store(t, func(ctx context.Context, db *sqlitedb.DB) (*sqlite.Store, error) {
		file = db
		return sqlite.Open(ctx, db)
	})
	storetest.RunRecount(t, store, func() {
		contract.Must(file.Exec(t.Context(), "UPDATE accounts SET following = 7 WHERE id = 'b'"))(t)
		contract.Must(file.Exec(t.Context(), "DELETE FROM accounts WHERE id = 'd'"))(t)
	})
}
