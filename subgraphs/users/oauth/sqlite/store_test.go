package sqlite_test

import (
	"testing"

	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/users/oauth"
	"tidings/subgraphs/users/oauth/sqlite"
	"tidings/subgraphs/users/oauth/storetest"
)

func TestStore(t *testing.T) {
	storetest.Run(t, func(t *testing.T) oauth.Store { return sqlitetest.Store(t, sqlite.Open) })
}
