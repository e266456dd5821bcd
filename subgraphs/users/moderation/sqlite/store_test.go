package sqlite_test

import (
	"testing"

	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/users/moderation"
	"tidings/subgraphs/users/moderation/sqlite"
	"tidings/subgraphs/users/moderation/storetest"
)

func TestStore(t *testing.T) {
	storetest.Run(t, func(t *testing.T) moderation.Store { return sqlitetest.Store(t, sqlite.Open) })
}
