// Package telemetry owns what a process tells its operators of itself: logs that name their request,
// Prometheus metrics, profiles and OpenTelemetry traces.
//
// No label takes its value from a caller, so the number of series is bounded. No span holds an ID, an
// argument or the text of an error, so a trace has nothing personal in it.
package telemetry

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"tidings/internal/config"
)

const flushTimeout = 3 * time.Second

// Telemetry holds a process's metrics and its tracer. A process that wants neither has none, and
// installs no hook.
type Telemetry struct {
	log      *slog.Logger
	now      func() time.Time
	registry *prometheus.Registry
	provider *sdktrace.TracerProvider // Nil unless traces are sent, as is the tracer.
	tracer   trace.Tracer

	requests, operations, refusals, overloads, fetchFailures, storeFailures, lookups, events, deliveries *prometheus.CounterVec
	requestTime, operationTime, fetchTime, storeTime, eventTime, eventLag                                *prometheus.HistogramVec
	subscriptions                                                                                        *prometheus.GaugeVec

	lookupsByKind sync.Map // Of *lookupCounters.
}

// New returns what the settings ask for, which may be nil. It connects to nothing. The service
// names the process in traces.
func New(settings config.Monitoring, service string, log *slog.Logger, now func() time.Time) (*Telemetry, error) {
	if settings.AdminListen == "" && settings.TraceEndpoint == "" {
		return nil, nil
	}
	t := &Telemetry{log: log, now: now, registry: prometheus.NewRegistry()}
	t.declare()
	if settings.TraceEndpoint == "" {
		return t, nil
	}
	return t, t.export(settings, service)
}

func (t *Telemetry) declare() {
	t.registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	factory := promauto.With(t.registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return factory.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	histogram := func(name, help string, buckets []float64, labels ...string) *prometheus.HistogramVec {
		return factory.NewHistogramVec(prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets}, labels)
	}
	quick := []float64{.0002, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 10}
	slow := []float64{.005, .025, .1, .25, .5, 1, 2.5, 5, 10, 30, 60, 300, 1800}

	t.requests = counter("tidings_http_requests_total", "HTTP requests that have ended.", "route", "status")
	t.requestTime = histogram("tidings_http_request_duration_seconds", "Time to answer an HTTP request that is not a stream.", quick, "route")
	t.operations = counter("tidings_operations_total", "GraphQL operations that have ended, by their first root field.", "kind", "field", "code")
	t.operationTime = histogram("tidings_operation_duration_seconds", "Time to run a query or a mutation.", quick, "kind", "field")
	t.refusals = counter("tidings_operations_refused_total", "GraphQL operations that were not run.", "code")
	t.overloads = counter("tidings_overload_refusals_total", "Requests that were refused for lack of room, by what was overloaded.", "cause")
	t.overloads.WithLabelValues("cpu") // So that the first is seen as a rise.
	t.subscriptions = factory.NewGaugeVec(prometheus.GaugeOpts{Name: "tidings_subscriptions", Help: "Subscriptions that are running."}, []string{"field"})
	t.fetchTime = histogram("tidings_subgraph_fetch_duration_seconds", "Time that the gateway waited for a subgraph.", quick, "subgraph")
	t.fetchFailures = counter("tidings_subgraph_fetch_failures_total", "Fetches that got no answer.", "subgraph")
	t.storeTime = histogram("tidings_store_call_duration_seconds", "Time of a call to a store.", quick, "store", "operation")
	t.storeFailures = counter("tidings_store_call_failures_total", "Calls that a store could not serve.", "store")
	t.lookups = counter("tidings_cache_lookups_total", "Entities asked of the cache, by where they were found.", "kind", "result")
	t.events = counter("tidings_events_total", "Attempts at handling an event.", "consumer", "outcome")
	t.eventTime = histogram("tidings_event_duration_seconds", "Time of an attempt at handling an event.", slow, "consumer")
	t.eventLag = histogram("tidings_event_lag_seconds", "Time from a write until a consumer had handled its event.", slow, "consumer")
	t.deliveries = counter("tidings_deliveries_total", "Results of pushes and webhook calls.", "channel", "result")
}

// Close sends the spans that are waiting. A collector that is down loses them, and is no error.
func (t *Telemetry) Close() error {
	if t != nil && t.provider != nil {
		ctx, cancel := context.WithTimeout(context.Background(), flushTimeout)
		defer cancel()
		if err := t.provider.Shutdown(ctx); err != nil {
			t.log.Warn("cannot send the last traces", "error", err)
		}
	}
	return nil
}
