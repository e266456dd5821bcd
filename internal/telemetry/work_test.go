package telemetry_test

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/events"
	eventsqlite "tidings/internal/events/sqlite"
	"tidings/internal/id"
	"tidings/internal/sqlitedb"
)

func TestAnEventThatKeepsFailingIsCountedToItsGrave(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	db := contract.Must(sqlitedb.Open(ctx, filepath.Join(t.TempDir(), "queue.db"), sqlitedb.Options{}))(t)
	defer db.Close()
	queue, measures := contract.Must(eventsqlite.OpenQueue(ctx, db, time.Now))(t), measuring(t)
	measures.WatchDeadLetters(queue)
	worker := events.Worker{
		Queue: queue, Retries: events.Retries{Attempts: 3}, Log: slog.New(slog.DiscardHandler), Observer: measures.Consumer("a"),
		Consumer: events.Consumer{Name: "a", Concurrency: 1, Handlers: []events.Handler{
			events.On(func(context.Context, events.Event, events.UserChanged) error { return errors.New("no") }),
		}},
	}
	require.NoError(t, queue.Send(ctx, []events.Message{{Consumer: "a", Event: events.New(id.NewSource(time.Now), events.UserChanged{})}}))
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()

	running.Go(func() { worker.Run(ctx) })

	require.Eventually(t, func() bool { return strings.Contains(scrape(measures), `outcome="buried"} 1`) }, time.Minute, 10*time.Millisecond)
	for _, line := range []string{`tidings_events_total{consumer="a",outcome="retried"} 2`, `tidings_event_lag_seconds_count{consumer="a"} 0`, "tidings_dead_letters 1"} {
		assert.Contains(t, scrape(measures), line+"\n")
	}
}
