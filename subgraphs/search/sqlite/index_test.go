package sqlite_test

import (
	"testing"

	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/search"
	"tidings/subgraphs/search/sqlite"
	"tidings/subgraphs/search/storetest"
)

func TestIndex(t *testing.T) {
	storetest.RunIndex(t, func(t *testing.T) search.Index { return sqlitetest.Store(t, sqlite.Open) })
}
