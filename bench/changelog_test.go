package bench

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"tidings/bench/workload"
	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/internal/mongodb/mongotest"
	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/internal/stacktest"
	"tidings/subgraphs/feed"
	"tidings/subgraphs/feed/mongo"
	"tidings/subgraphs/feed/sqlite"
)

// BenchmarkChangeLog compares the changes a second that the one ordered log of a site takes from 1,000 workers at once,
// whose appends share batches, and from one. The first is the most posts, reposts and follows that a site can stream.
func BenchmarkChangeLog(b *testing.B) {
	var log feed.Log
	if stacktest.Enabled() {
		log = mongo.New(mongotest.New(b).Open(b))
	} else {
		log = sqlitetest.Store(b, sqlite.Open)
	}
	ids := id.NewSource(time.Now)
	rate := func(changes, workers int) float64 {
		before := contract.Must(log.Head(b.Context()))(b)
		result := workload.Burst{Requests: changes, Callers: workers}.Run(b.Context(), func(ctx context.Context, _ workload.Arrival) error {
			return log.Append(ctx, time.Now(), []feed.Change{{Key: ids.Key(), Kind: feed.Posted, ActorID: ids.New(id.User), PostID: ids.New(id.Post)}})
		})
		require.NoError(b, result.Err())
		require.EqualValues(b, changes, contract.Must(log.Head(b.Context()))(b).Sequence-before.Sequence)
		return result.Throughput()
	}
	var one, many float64
	for b.Loop() {
		one, many = rate(300, 1), rate(20_000, 1000)
	}
	report(b, "changes/s", many)
	report(b, "1000-workers/1-worker", many/one)
}
