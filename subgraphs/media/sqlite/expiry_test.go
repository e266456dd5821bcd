package sqlite_test

import (
	"testing"

	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/media/sqlite"
	"tidings/subgraphs/media/storetest"
)

func TestExpiry(t *testing.T) {
	storetest.RunExpiry(t, sqlitetest.Store(t, sqlite.Open))
}
