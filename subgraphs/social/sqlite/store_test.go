package sqlite_test

import (
	"testing"

	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/social/sqlite"
	"tidings/subgraphs/social/storetest"
)

func TestStore(t *testing.T) {
	storetest.Run(t, func(t *testing.T) storetest.Store { return sqlitetest.Store(t, sqlite.Open) })
}
