package sqlite_test

import (
	"testing"

	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/notifications/sqlite"
	"tidings/subgraphs/notifications/storetest"
)

func TestPersonal(t *testing.T) {
	storetest.RunPersonal(t, sqlitetest.Store(t, sqlite.Open))
}
