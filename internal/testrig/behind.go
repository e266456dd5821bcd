package testrig

import (
	"io"
	"log/slog"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"tidings/internal/config"
	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/events/activemq"
	eventsqlite "tidings/internal/events/sqlite"
	"tidings/internal/id"
	"tidings/internal/sqlitedb"
	"tidings/internal/stacktest"
)

// Deliver queues an event behind the site's back, as if it had been delayed, and restarts the site.
func (s *Site) Deliver(consumer string, payload events.Payload) {
	s.t.Helper()
	s.Stop()
	ctx, cfg := s.t.Context(), contract.Must(config.Parse(s.Flags...))(s.t)
	var queue events.Queue
	var connection io.Closer
	if stacktest.Enabled() {
		broker := contract.Must(activemq.Open(cfg.ActiveMQ, cfg.Site, nil, slog.New(slog.DiscardHandler)))(s.t)
		queue, connection = broker, broker
	} else {
		db := contract.Must(sqlitedb.Open(ctx, filepath.Join(cfg.Data, "queue.db"), sqlitedb.Options{}))(s.t)
		queue, connection = contract.Must(eventsqlite.OpenQueue(ctx, db, s.now))(s.t), db
	}
	require.NoError(s.t, queue.Send(ctx, []events.Message{{Consumer: consumer, Event: events.New(id.NewSource(s.now), payload).At(1)}}))
	require.NoError(s.t, connection.Close())
	s.Restart()
}

// Stop stops the site until Restart, so that another process can have its stores.
func (s *Site) Stop() { s.stop() }

// Logging returns the test, with the logs of the processes that are started with it sent elsewhere.
func Logging(t testing.TB, to io.Writer) testing.TB { return logging{t, to} }

type logging struct {
	testing.TB
	to io.Writer
}

func (l logging) Output() io.Writer { return l.to }
