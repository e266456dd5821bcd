package sqlitedb_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/backend"
	"tidings/internal/sqlitedb"
)

func TestAnObserverHearsOnlyOfTheStoresOwnFailures(t *testing.T) {
	var calls []string
	ctx := t.Context()
	db, err := sqlitedb.Open(ctx, filepath.Join(t.TempDir(), "test.db"), sqlitedb.Options{
		Observer: func(_ context.Context, operation, subject string) backend.Ended {
			return func(failure error) {
				calls = append(calls, fmt.Sprintf("%s %q failed=%t", operation, subject, failure != nil))
			}
		},
	})
	require.NoError(t, err)
	defer db.Close()

	require.Error(t, db.Write(ctx, func(tx *sqlitedb.Tx) error {
		_, _, err := sqlitedb.One(ctx, tx, sqlitedb.Single[int], "SELECT 1")
		return errors.Join(err, errors.New("the handle is taken"))
	}))
	_, err = db.Exec(ctx, "ROLLBACK") // As when the disk is full.
	require.Error(t, err)
	_, _, err = sqlitedb.One(ctx, db, sqlitedb.Single[int], "SELECT ?", 1)
	require.NoError(t, err)
	_, _, err = sqlitedb.One(ctx, db, sqlitedb.Single[int], "SELECT n FROM nowhere")
	require.Error(t, err)

	assert.Equal(t, []string{`write "" failed=false`, `write "" failed=true`, `read "SELECT ?" failed=false`, `read "SELECT n FROM nowhere" failed=true`}, calls)
}
