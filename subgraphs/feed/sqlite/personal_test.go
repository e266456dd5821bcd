package sqlite_test

import (
	"testing"

	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/feed/sqlite"
	"tidings/subgraphs/feed/storetest"
)

func TestPersonal(t *testing.T) {
	storetest.RunPersonal(t, func(t *testing.T) storetest.LoggedStore { return sqlitetest.Store(t, sqlite.Open) })
}
