package dataset

import (
	"log/slog"
	"testing"

	"github.com/stretchr/testify/require"

	"tidings/bench/workload"
	"tidings/internal/backup"
	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/internal/redisdb"
	feedredis "tidings/subgraphs/feed/redis"
)

// ForgetTimelines drops those that earlier runs have left in Redis. Embedded ones end with their process.
func (s *Site) ForgetTimelines(t testing.TB, viewers []workload.Viewer) {
	if s.Config.Stores.Embedded() {
		return
	}
	db := contract.Must(redisdb.Open(s.Config.Redis, s.Config.Site, slog.New(slog.DiscardHandler), nil))(t)
	defer db.Close()
	readers := backup.Map(viewers, func(v workload.Viewer) id.ID { return id.ID(v.ID) })
	require.NoError(t, feedredis.NewTimelines(db, s.Config.Feed.TimelineLength, s.Config.Feed.TimelineIdle).Drop(t.Context(), readers))
}
