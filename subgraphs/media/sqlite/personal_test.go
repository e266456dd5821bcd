package sqlite_test

import (
	"testing"

	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/media/sqlite"
	"tidings/subgraphs/media/storetest"
)

func TestPersonal(t *testing.T) {
	storetest.RunPersonal(t, sqlitetest.Store(t, sqlite.Open))
}
