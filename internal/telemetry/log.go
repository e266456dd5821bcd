package telemetry

import (
	"context"
	"io"
	"log/slog"

	"go.opentelemetry.io/otel/trace"

	"tidings/internal/config"
)

// NewLogger returns a logger whose lines name the request and the trace of their context.
func NewLogger(w io.Writer, settings config.Logs) *slog.Logger {
	options := &slog.HandlerOptions{Level: settings.LogLevel}
	if settings.LogFormat == "json" {
		return slog.New(correlated{slog.NewJSONHandler(w, options)})
	}
	return slog.New(correlated{slog.NewTextHandler(w, options)})
}

type correlated struct{ slog.Handler }

func (h correlated) Handle(ctx context.Context, record slog.Record) error {
	record = record.Clone()
	if request := requestID(ctx); request != "" {
		record.AddAttrs(slog.String("request_id", request))
	}
	if span := trace.SpanContextFromContext(ctx); span.IsSampled() {
		record.AddAttrs(slog.String("trace_id", span.TraceID().String()))
	}
	return h.Handler.Handle(ctx, record)
}

func (h correlated) WithAttrs(attrs []slog.Attr) slog.Handler {
	return correlated{h.Handler.WithAttrs(attrs)}
}

func (h correlated) WithGroup(name string) slog.Handler { return correlated{h.Handler.WithGroup(name)} }
