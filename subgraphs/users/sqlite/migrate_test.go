package sqlite_test

import (
	"context"
	"os"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/sqlitedb"
	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/users/partners"
	"tidings/subgraphs/users/sqlite"
)

func TestAFileFromBeforePartnersKeepsItsAccounts(t *testing.T) {
	const first = "migrations/0001_users.sql"
	store := sqlitetest.Store(t, func(ctx context.Context, db *sqlitedb.DB) (*sqlite.Store, error) {
		require.NoError(t, db.Migrate(ctx, "users", fstest.MapFS{first: {Data: contract.Must(os.ReadFile(first))(t)}}, "migrations"))
		contract.Must(db.Exec(ctx, "INSERT INTO users VALUES ('usr_1', 'Ada', 'ada', 'Ada', '', '', NULL, NULL, 'hash', 1)"))(t)
		return sqlite.Open(ctx, db)
	})

	assert.Equal(t, "hash", contract.Must(store.Account(t.Context(), "usr_1"))(t).PasswordHash)
	assert.False(t, contract.Must(store.Account(t.Context(), "usr_1"))(t).Private)
	assert.NoError(t, store.CreatePartner(t.Context(), partners.Partner{ID: "cli_1", Name: "acme"}))
}
