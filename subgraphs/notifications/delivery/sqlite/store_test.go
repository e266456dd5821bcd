package sqlite_test

import (
	"testing"

	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/notifications/delivery/sqlite"
	"tidings/subgraphs/notifications/delivery/storetest"
)

func TestStore(t *testing.T) {
	storetest.Run(t, sqlitetest.Store(t, sqlite.Open))
}
