package sqlitedb_test

import (
	"context"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/sqlitedb"
	"tidings/internal/sqlitedb/sqlitetest"
)

func TestASnapshotOfSeveralFilesIsOfOneInstant(t *testing.T) {
	files := []*sqlitedb.DB{sqlitetest.Open(t), sqlitetest.Open(t), sqlitetest.Open(t)}
	for _, db := range files {
		contract.Must(db.Exec(t.Context(), "CREATE TABLE counter AS SELECT 0 AS n"))(t)
	}
	counters := func(ctx context.Context) (all []int) {
		for _, db := range files {
			require.NoError(t, sqlitedb.Each(ctx, db, sqlitedb.Single[int], "SELECT n FROM counter", func(n int) error {
				all = append(all, n)
				return nil
			}))
		}
		return all
	}
	writing, stop := context.WithCancel(t.Context())
	var background sync.WaitGroup
	defer background.Wait()
	defer stop()
	rounds := make(chan struct{})
	background.Go(func() {
		for writing.Err() == nil {
			for _, db := range files {
				_, _ = db.Exec(writing, "UPDATE counter SET n = n + 1")
			}
			select {
			case rounds <- struct{}{}:
			default:
			}
		}
	})
	for range 10 {
		var atInstant []int
		instant := func() error {
			atInstant = counters(t.Context())
			return nil
		}
		require.NoError(t, sqlitedb.Snapshot(t.Context(), files, instant, func(ctx context.Context) error {
			// Emptying the log would keep the writers out until it gave up on the snapshot.
			background.Go(func() { assert.NoError(t, files[0].Truncate(t.Context())) })
			<-rounds
			<-rounds
			seen := counters(ctx)
			assert.Equal(t, atInstant, seen)
			assert.True(t, seen[0] >= seen[1] && seen[1] >= seen[2] && seen[2] >= seen[0]-1, seen)
			assert.Greater(t, counters(t.Context())[0], seen[0])
			return nil
		}))
	}
}
