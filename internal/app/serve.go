package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"tidings/internal/config"
	"tidings/internal/control"
	"tidings/internal/events"
)

const (
	headerTimeout   = 30 * time.Second // Generous, for slow links.
	idleTimeout     = 2 * time.Minute
	drainTimeout    = 7 * time.Second
	shutdownTimeout = 10 * time.Second
)

// Serve runs the process's roles until ctx ends. It tells out when it is ready.
func (a *App) Serve(ctx context.Context, listener net.Listener, out io.Writer) error {
	handler, drain, err := a.routes(ctx, out)
	if err != nil {
		return err
	}
	drain = sync.OnceFunc(drain)
	defer drain() // In case serving never starts.
	a.watchStores()
	stopAdmin, err := a.serveAdmin(a.config.Monitoring.AdminListen, out)
	if err != nil {
		return err
	}
	defer stopAdmin()
	var consumers []events.Consumer
	if a.config.Has(config.Worker) {
		consumers = a.consumers
	}
	defer a.background(ctx, consumers)()

	if a.config.Stores.Embedded() {
		stop, err := a.takeCommands(ctx)
		if err != nil {
			return fmt.Errorf("open the socket for commands: %w", err)
		}
		defer stop()
	}
	var guide string
	// Of a site's several processes, the workers add the demo.
	if a.config.Demo && (a.config.Has(config.Worker) || a.config.Stores.Embedded()) {
		var stop func()
		if guide, stop, err = a.startDemo(ctx, out); err != nil {
			return fmt.Errorf("add the demo community: %w", err)
		}
		defer stop()
	}
	_, _ = fmt.Fprintf(out, "Tidings is serving at %s\n%s", a.config.PublicURL, guide)
	observed := a.observeRequests(handler, a.config.Has(config.Gateway), a.config.TrustedProxies)
	return serveHTTP(ctx, listener, withCORS(a.config.Routing.CORSOrigins, observed), drain, a.Log)
}

// takeCommands runs the tasks of commands that find the data folder in use, until stop.
func (a *App) takeCommands(ctx context.Context) (stop func(), err error) {
	socket, err := control.Listen(a.config.Data)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	var serving sync.WaitGroup
	serving.Go(func() { control.Serve(ctx, socket, a.Run) })
	return func() {
		cancel()
		serving.Wait()
	}, nil
}

// serveHTTP serves until ctx ends. Then it ends the streams, so that their clients reconnect, and
// lets other requests finish.
func serveHTTP(ctx context.Context, listener net.Listener, handler http.Handler, drain func(), log *slog.Logger) error {
	requests, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer abort()
	server := &http.Server{
		Handler: withBodyDeadline(failingReadiness(ctx, handler)), ReadHeaderTimeout: headerTimeout, IdleTimeout: idleTimeout,
		BaseContext: func(net.Listener) context.Context { return requests },
		ErrorLog:    slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	// The port stays open while the streams end, so that a load balancer hears from /readyz.
	server.SetKeepAlivesEnabled(false)
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		drain()
	}()
	defer func() { <-drained }()
	select {
	case <-drained:
	case <-time.After(drainTimeout):
	}
	patience, cancel := context.WithTimeout(requests, shutdownTimeout)
	defer cancel()
	if err := server.Shutdown(patience); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	abort()
	return server.Close()
}
