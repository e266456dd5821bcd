package telemetry

import (
	"log/slog"
	"net/http"
	"net/http/pprof" // It also adds itself to the default mux, which nothing serves.

	"github.com/prometheus/client_golang/prometheus/promhttp"
)

const maxScrapes = 4

// Admin returns the routes of the admin listener. pprof's cmdline is not one, since flags may hold passwords.
func (t *Telemetry) Admin() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(t.registry, promhttp.HandlerOpts{
		MaxRequestsInFlight: maxScrapes, ErrorHandling: promhttp.ContinueOnError, ErrorLog: slog.NewLogLogger(t.log.Handler(), slog.LevelWarn),
	}))
	mux.HandleFunc("GET /debug/pprof/", pprof.Index)
	mux.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	mux.HandleFunc("GET /debug/pprof/trace", pprof.Trace)
	return mux
}
