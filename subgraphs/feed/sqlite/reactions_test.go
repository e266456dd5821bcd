package sqlite_test

import (
	"testing"

	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/feed/sqlite"
	"tidings/subgraphs/feed/storetest"
)

func TestReactions(t *testing.T) {
	storetest.RunReactions(t, func(t *testing.T) storetest.Store { return sqlitetest.Store(t, sqlite.Open) })
}
