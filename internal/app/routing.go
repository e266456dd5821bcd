package app

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/rs/cors"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tidings/gateway"
	"tidings/graph"
	"tidings/internal/config"
	"tidings/internal/telemetry"
)

const (
	reloadInterval    = time.Second
	preflightLifetime = 2 * time.Hour // The most that Chromium allows. Each preflight costs a slow link a round trip.
)

// ReadSupergraph returns the supergraph in a file or, given no path, the built-in one.
func ReadSupergraph(path string) (string, error) {
	if path == "" {
		return graph.Supergraph, nil
	}
	return ReadText(path)
}

// ReadText reads a file in UTF-8, or in the encoding that its byte-order mark names.
func ReadText(path string) (string, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	content, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content)
	return string(content), err
}

// openGateway completes base with the settings, and keeps the gateway in step with the supergraph's
// file, if it has one. drain stops that and ends the open streams.
func openGateway(path string, settings config.Routing, base gateway.Config) (gw *gateway.Gateway, drain func(), err error) {
	if base.Supergraph, err = ReadSupergraph(path); err != nil {
		return nil, nil, err
	}
	base.Timeout, base.Timeouts = settings.SubgraphTimeout, settings.SubgraphTimeouts
	base.MaxCost, base.CacheLifetime = settings.MaxCost, settings.CacheLifetime
	base.Backlog = cmp.Or(settings.OverloadBacklog, -1)
	base.DetachSockets = true
	gw, err = gateway.New(base)
	switch {
	case path == "":
		return gw, gw.Close, err
	case err != nil:
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	ctx, stop := context.WithCancel(context.Background())
	hangUps := make(chan os.Signal, 1)
	signal.Notify(hangUps, syscall.SIGHUP)
	var watching sync.WaitGroup
	watching.Go(func() { reload(ctx, gw, path, base.Supergraph, hangUps, base.Logger) })
	return gw, func() {
		stop()
		watching.Wait()
		signal.Stop(hangUps)
		gw.Close()
	}, nil
}

// reload compares the file's content, which also notices a swapped symbolic link or mount.
func reload(ctx context.Context, gw *gateway.Gateway, path, seen string, hangUps <-chan os.Signal, log *slog.Logger) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-hangUps:
		case <-time.After(reloadInterval):
		}
		sdl, err := ReadSupergraph(path)
		if sdl == seen {
			continue
		}
		if seen = sdl; err == nil {
			err = gw.Reload(sdl)
		}
		if err != nil {
			log.ErrorContext(ctx, "supergraph refused; the old one stays", "file", path, "error", err)
		} else {
			log.InfoContext(ctx, "supergraph reloaded", "file", path)
		}
	}
}

// withCORS lets pages of the listed origins read answers. Callers prove themselves by token, so
// cookies are never allowed.
func withCORS(origins []config.Origin, next http.Handler) http.Handler {
	if len(origins) == 0 {
		return next
	}
	options := cors.Options{
		AllowedMethods: []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPatch, http.MethodDelete, http.MethodOptions},
		AllowedHeaders: []string{"*"},
		ExposedHeaders: []string{
			"ETag", "RateLimit", "RateLimit-Policy", "Retry-After", "WWW-Authenticate", telemetry.RequestIDHeader,
			"Location", "Tus-Extension", "Tus-Max-Size", "Tus-Resumable", "Tus-Version", "Upload-Expires", "Upload-Length", "Upload-Offset",
		},
		MaxAge: int(preflightLifetime.Seconds()),
	}
	for _, origin := range origins {
		options.AllowedOrigins = append(options.AllowedOrigins, string(origin))
	}
	return cors.New(options).Handler(next)
}
