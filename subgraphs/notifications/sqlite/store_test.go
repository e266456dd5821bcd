package sqlite_test

import (
	"testing"

	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/notifications"
	"tidings/subgraphs/notifications/sqlite"
	"tidings/subgraphs/notifications/storetest"
)

func TestStore(t *testing.T) {
	storetest.RunStore(t, func(t *testing.T) notifications.Store { return sqlitetest.Store(t, sqlite.Open) })
}

func TestStreams(t *testing.T) { storetest.RunStreams(t, sqlitetest.Store(t, sqlite.Open)) }
