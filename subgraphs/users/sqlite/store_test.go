package sqlite_test

import (
	"testing"

	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/users"
	"tidings/subgraphs/users/sqlite"
	"tidings/subgraphs/users/storetest"
)

func TestStore(t *testing.T) {
	storetest.RunStore(t, func(t *testing.T) storetest.Store { return sqlitetest.Store(t, sqlite.Open) })
}

func TestSessions(t *testing.T) {
	storetest.RunSessions(t, func(t *testing.T) users.SessionStore { return sqlitetest.Store(t, sqlite.Open) })
}
