package sqlite_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"tidings/internal/events"
	"tidings/internal/events/eventstest"
	"tidings/internal/events/sqlite"
	"tidings/internal/sqlitedb/sqlitetest"
)

func TestQueue(t *testing.T) {
	eventstest.RunQueue(t, func(t *testing.T) func() events.Queue {
		db := sqlitetest.Open(t)
		return func() events.Queue {
			queue, err := sqlite.OpenQueue(t.Context(), db, time.Now)
			require.NoError(t, err)
			return queue
		}
	})
}
