package sqlite_test

import (
	"testing"

	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/social/sqlite"
	"tidings/subgraphs/social/storetest"
)

func TestPersonal(t *testing.T) {
	storetest.RunPersonal(t, sqlitetest.Store(t, sqlite.Open))
}
