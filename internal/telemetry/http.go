package telemetry

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"
	"go.opentelemetry.io/otel/trace/noop"
)

// Requests serves a process's routes. It gives each request an ID, and logs, counts and traces it.
type Requests struct {
	Routes    *http.ServeMux
	Log       *slog.Logger
	Telemetry *Telemetry // May be nil.
	// Trusted reports whether the sender may name the request and its trace. Anyone else could pass
	// for another request, or have all their own traced.
	Trusted func(*http.Request) bool
}

func (h Requests) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	id := r.Header.Get(RequestIDHeader)
	if !wellFormed(id) || !h.Trusted(r) {
		id = newRequestID()
	}
	w.Header().Set(RequestIDHeader, id)
	ctx := context.WithValue(r.Context(), requestIDKey{}, id)
	if h.Telemetry == nil && !h.Log.Enabled(ctx, slog.LevelDebug) {
		h.Routes.ServeHTTP(w, r.WithContext(ctx))
		return
	}
	ctx, span := h.trace(ctx, r)
	r = r.WithContext(ctx)
	answer := &response{ResponseWriter: w}
	defer h.report(r, answer, time.Now(), span) // A handler may break its response off with a panic.
	h.Routes.ServeHTTP(answer, r)
}

func (h Requests) trace(ctx context.Context, r *http.Request) (context.Context, trace.Span) {
	switch t := h.Telemetry; {
	case t == nil || t.tracer == nil || r.Header.Get("Upgrade") != "": // Each operation on a socket is a trace of its own.
		return ctx, noop.Span{}
	case r.URL.Path == "/healthz" || r.URL.Path == "/readyz":
		return t.untraced(ctx), noop.Span{}
	case h.Trusted(r):
		ctx = propagation.TraceContext{}.Extract(ctx, propagation.HeaderCarrier(r.Header))
	}
	return h.Telemetry.start(ctx, trace.SpanKindServer)
}

// report names the route, and never the URL, which may hold a token or a search.
func (h Requests) report(r *http.Request, answer *response, began time.Time, span trace.Span) {
	ctx, method, route, status := r.Context(), methodOf(r), routeOf(r), cmp.Or(answer.status, http.StatusOK)
	seconds := float64(time.Since(began).Microseconds()) / 1e6
	h.Log.LogAttrs(ctx, slog.LevelDebug, "request", slog.String("method", method), slog.String("route", route), slog.Int("status", status),
		slog.Int64("bytes", answer.bytes), slog.Float64("seconds", seconds))
	t := h.Telemetry
	if t == nil {
		return
	}
	t.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
	if status != http.StatusSwitchingProtocols && !strings.HasPrefix(answer.Header().Get("Content-Type"), "text/event-stream") {
		t.requestTime.WithLabelValues(route).Observe(seconds)
	}
	if span.IsRecording() {
		describe(span, method+" "+route, attribute.String("http.request.method", method), attribute.String("http.route", route),
			attribute.Int("http.response.status_code", status), attribute.String("tidings.request_id", requestID(ctx)))
	}
	end(span, status >= http.StatusInternalServerError)
}

// routeOf returns the path of the pattern that a request has matched.
func routeOf(r *http.Request) string {
	// In redirecting a CONNECT, ServeMux gives the request's own path as its pattern.
	if start := strings.IndexByte(r.Pattern, '/'); start >= 0 && r.Method != http.MethodConnect {
		return r.Pattern[start:]
	}
	return "unmatched"
}

func methodOf(r *http.Request) string {
	switch r.Method {
	case http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete, http.MethodOptions:
		return r.Method
	default:
		return "_OTHER"
	}
}
