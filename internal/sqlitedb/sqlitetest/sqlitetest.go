// Package sqlitetest owns throwaway SQLite files for tests.
package sqlitetest

import (
	"context"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"tidings/internal/sqlitedb"
)

// Open returns an empty database that is closed and removed with the test.
func Open(t testing.TB) *sqlitedb.DB {
	t.Helper()
	db, err := sqlitedb.Open(t.Context(), filepath.Join(t.TempDir(), "test.db"), sqlitedb.Options{})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return db
}

// Store returns the store that open makes in an empty database.
func Store[S any](t testing.TB, open func(context.Context, *sqlitedb.DB) (S, error)) S {
	t.Helper()
	store, err := open(t.Context(), Open(t))
	require.NoError(t, err)
	return store
}
