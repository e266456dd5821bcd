package sqlite_test

import (
	"testing"

	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/feed/sqlite"
	"tidings/subgraphs/feed/storetest"
)

func TestTopics(t *testing.T) {
	storetest.RunTopics(t, sqlitetest.Store(t, sqlite.Open))
}
