package sqlite_test

import (
	"testing"

	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/users/personal/sqlite"
	"tidings/subgraphs/users/personal/storetest"
)

func TestStore(t *testing.T) {
	storetest.Run(t, sqlitetest.Store(t, sqlite.Open))
}
