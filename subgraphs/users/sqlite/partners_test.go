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
	"tidings/subgraphs/users/sqlite"
)

func TestAPartnerFromBeforeAppsIsNotOne(t *testing.T) {
	earlier := fstest.MapFS{}
	for _, name := range []string{"migrations/0001_users.sql", "migrations/0002_partners.sql"} {
		earlier[name] = &fstest.MapFile{Data: contract.Must(os.ReadFile(name))(t)}
	}
	store := sqlitetest.Store(t, func(ctx context.Context, db *sqlitedb.DB) (*sqlite.Store, error) {
		require.NoError(t, db.Migrate(ctx, "users", earlier, "migrations"))
		contract.Must(db.Exec(ctx, `INSERT INTO partners VALUES ('cli_1', 'acme', 0, '["read"]', 1, 1, '[]', 1)`))(t)
		return sqlite.Open(ctx, db)
	})

	partner := contract.Must(store.Partner(t.Context(), "cli_1"))(t)
	assert.Equal(t, []string{"read"}, partner.Scopes)
	assert.Zero(t, partner.App)
}
