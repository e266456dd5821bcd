package sqlite_test

import (
	"testing"

	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/users"
	"tidings/subgraphs/users/partners"
	"tidings/subgraphs/users/sqlite"
	"tidings/subgraphs/users/storetest"
)

func TestStore(t *testing.T) {
	storetest.RunStore(t, func(t *testing.T) storetest.Store { return sqlitetest.Store(t, sqlite.Open) })
}

func TestSessions(t *testing.T) {
	storetest.RunSessions(t, func(t *testing.T) users.SessionStore { return sqlitetest.Store(t, sqlite.Open) })
}

func TestPartners(t *testing.T) {
	storetest.RunPartners(t, func(t *testing.T) partners.Store { return sqlitetest.Store(t, sqlite.Open) })
}

func TestUsage(t *testing.T) {
	storetest.RunUsage(t, func(t *testing.T) partners.UsageStore { return sqlitetest.Store(t, sqlite.Open) })
}
