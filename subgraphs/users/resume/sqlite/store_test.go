package sqlite_test

import (
	"testing"

	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/users/resume/sqlite"
	"tidings/subgraphs/users/resume/storetest"
)

func TestStore(t *testing.T) {
	storetest.Run(t, sqlitetest.Store(t, sqlite.Open))
}
