// Package testrig owns whole sites for tests, and clients that use them as an app would.
package testrig

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/app"
	"tidings/internal/auth"
	"tidings/internal/cache"
	"tidings/internal/config"
	"tidings/internal/control"
	"tidings/internal/id"
	"tidings/internal/stacktest"
)

// Patience bounds every wait in a test. It is not a measure of speed.
const Patience = 2 * time.Minute

// Site is a site in the test's own process, on stores of its own, served on loopback.
type Site struct {
	*Endpoint
	// Flags name the site's stores, for running a command on them.
	Flags []string

	app     *app.App
	stop    func()
	tap     tap
	ahead   atomic.Int64 // Of the real clock.
	printed *transcript
	calls   sync.Map // An *atomic.Int64 for each viewer.
}

// Start returns an empty site without rate limits. The flags are those of `tidings serve`.
func Start(t testing.TB, flags ...string) *Site {
	t.Helper()
	return StartOn(t, Stores(t), flags...)
}

// StartOn is Start on stores that the test already has.
func StartOn(t testing.TB, stores []string, flags ...string) *Site {
	t.Helper()
	s := &Site{Endpoint: newEndpoint(t), Flags: stores}
	s.start(context.Background(), "127.0.0.1:0", flags)
	t.Cleanup(func() { s.stop() })
	// On a busy machine, making a site's collections can take longer than a request may.
	Until(t, "MongoDB is ready", func() bool {
		return !stacktest.Enabled() || !slices.Contains(Strings(s.Anonymous().Fetch(http.MethodGet, "/readyz", nil).Get("down")), "mongo")
	})
	return s
}

// Restart stops the site and starts it again at the same address, with new flags.
func (s *Site) Restart(flags ...string) {
	s.t.Helper()
	s.stop()
	s.start(context.Background(), strings.TrimPrefix(s.URL, "http://"), flags)
}

// RestartUncached is Restart for a site whose every read misses the cache of entities.
func (s *Site) RestartUncached(flags ...string) {
	s.t.Helper()
	s.stop()
	s.start(cache.Bypass(context.Background()), strings.TrimPrefix(s.URL, "http://"), flags)
}

func (s *Site) start(ctx context.Context, address string, flags []string) {
	s.t.Helper()
	listener, url, err := app.Listen(address, config.ServerTLS{})
	require.NoError(s.t, err)
	cfg, err := config.Parse(slices.Concat([]string{"--no-rate-limits", "--public-url", url}, s.Flags, flags)...)
	require.NoError(s.t, err)
	log := slog.New(slog.NewTextHandler(s.t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
	site, err := app.Open(ctx, cfg, app.Options{Log: log, Out: io.Discard, Now: s.now, OnStoreCall: s.count, WrapQueue: s.tap.wrap})
	require.NoError(s.t, err)

	ctx, cancel := context.WithCancel(ctx)
	printed := new(transcript)
	var serving sync.WaitGroup
	serving.Go(func() {
		assert.NoError(s.t, errors.Join(site.Serve(ctx, listener, printed), site.Close()))
		_ = listener.Close()
	})
	s.printed = printed
	s.app, s.URL, s.stop = site, url, func() {
		s.transport.CloseIdleConnections()
		cancel()
		serving.Wait()
	}
}

func (s *Site) now() time.Time { return time.Now().Add(time.Duration(s.ahead.Load())) }

// Advance moves the site's clock forward.
func (s *Site) Advance(d time.Duration) { s.ahead.Add(int64(d)) }

// Settle waits until the workers have handled every event.
func (s *Site) Settle() {
	s.t.Helper()
	s.SettleWithin(Patience)
}

// SettleWithin is Settle for more work than any test has.
func (s *Site) SettleWithin(limit time.Duration) {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	require.NoError(s.t, s.app.Settle(ctx, func(int) {}))
}

func (s *Site) count(ctx context.Context) { s.counter(auth.From(ctx).UserID).Add(1) }

func (s *Site) counter(user id.ID) *atomic.Int64 {
	counter, _ := s.calls.LoadOrStore(user, new(atomic.Int64))
	return counter.(*atomic.Int64)
}

// StoreCalls returns how many calls to stores are made on a client's behalf while act runs.
func (s *Site) StoreCalls(c *Client, act func()) int {
	counter := s.counter(id.ID(c.ID))
	before := counter.Load()
	act()
	return int(counter.Load() - before)
}

// FlushTimelines has every cached timeline forgotten.
func (s *Site) FlushTimelines() {
	s.t.Helper()
	require.NoError(s.t, s.app.DropTimelines(context.Background(), func(int) {}))
}

// Try does what a command would, without the cost of starting one, and returns its summary.
func (s *Site) Try(task control.Task) (string, error) {
	return s.app.Run(context.Background(), task, func(control.Progress) {})
}

// Run is Try for a task that must succeed.
func (s *Site) Run(task control.Task) string {
	s.t.Helper()
	summary, err := s.Try(task)
	require.NoError(s.t, err)
	return summary
}

// Sweep does the upkeep that workers do every few minutes.
func (s *Site) Sweep() {
	s.t.Helper()
	require.NoError(s.t, s.app.Sweep(cache.Bypass(context.Background())))
}
