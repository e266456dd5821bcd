package telemetry_test

import (
	"context"
	"errors"
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/config"
	"tidings/internal/events"
	"tidings/internal/telemetry"
)

func TestAnOutageCostsAScrapeOnlyItsOwnSeries(t *testing.T) {
	now, outage := time.Now(), errors.New("no route")
	measures, err := telemetry.New(config.Monitoring{AdminListen: "127.0.0.1:0"}, "test", slog.New(slog.DiscardHandler), func() time.Time { return now })
	require.NoError(t, err)
	measures.WatchDependency("neo4j", func(context.Context) error { return outage })
	measures.WatchDependency("mongo", func(context.Context) error { return nil })
	measures.WatchQueues("outbox", []string{"social"}, func(context.Context) ([]events.Load, error) { return nil, outage })
	measures.WatchQueues("consumer", []string{"busy", "idle"}, func(context.Context) ([]events.Load, error) {
		return []events.Load{{Name: "busy", Depth: 3, Oldest: now.Add(-90 * time.Second)}}, nil
	})
	abandoned, leave := context.WithCancel(t.Context())
	leave()
	store := measures.Store("neo4j")
	store(t.Context(), "query", "")(outage)
	store(abandoned, "query", "")(abandoned.Err())

	metrics := scrape(measures)

	for _, line := range []string{
		`tidings_dependency_up{name="neo4j"} 0`,
		`tidings_dependency_up{name="mongo"} 1`,
		`tidings_queue_depth{name="busy",stage="consumer"} 3`,
		`tidings_queue_oldest_age_seconds{name="busy",stage="consumer"} 90`,
		`tidings_queue_oldest_age_seconds{name="idle",stage="consumer"} 0`,
		`tidings_store_call_failures_total{store="neo4j"} 1`,
	} {
		assert.Contains(t, metrics, line+"\n")
	}
	assert.NotContains(t, metrics, `stage="outbox"`, "what cannot be read must not pass for empty")
}
