package sqlite_test

import (
	"testing"

	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/social/sqlite"
	"tidings/subgraphs/social/storetest"
)

func TestLists(t *testing.T) {
	storetest.RunLists(t, func(t *testing.T) storetest.ListStore { return sqlitetest.Store(t, sqlite.Open) })
}
