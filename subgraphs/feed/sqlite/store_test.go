package sqlite_test

import (
	"testing"

	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/feed"
	"tidings/subgraphs/feed/sqlite"
	"tidings/subgraphs/feed/storetest"
)

func TestStore(t *testing.T) {
	storetest.RunStore(t, func(t *testing.T) storetest.Store { return sqlitetest.Store(t, sqlite.Open) })
}

func TestLog(t *testing.T) {
	storetest.RunLog(t, func(t *testing.T) feed.Log { return sqlitetest.Store(t, sqlite.Open) })
}
