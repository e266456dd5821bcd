package telemetry

import (
	"context"
	"log/slog"
	"strings"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
	"go.opentelemetry.io/otel/trace/noop"

	"tidings/internal/config"
)

const (
	tracesPath   = "/v1/traces"
	maxAttribute = 500
)

// export sends spans in batches, from a bounded queue that drops them before it would hold anyone up.
func (t *Telemetry) export(settings config.Monitoring, service string) error {
	url := strings.TrimSuffix(strings.TrimRight(settings.TraceEndpoint, "/"), tracesPath) + tracesPath
	exporter, err := otlptracehttp.New(context.Background(), otlptracehttp.WithEndpointURL(url))
	if err != nil {
		return err
	}
	process, err := resource.Merge(resource.NewSchemaless(attribute.String("service.name", service)), resource.Environment())
	if err != nil {
		return err
	}
	limits := sdktrace.NewSpanLimits()
	limits.AttributeValueLengthLimit = maxAttribute
	t.provider = sdktrace.NewTracerProvider(
		sdktrace.WithBatcher(loggingExporter{exporter, t.log}), sdktrace.WithResource(process), sdktrace.WithRawSpanLimits(limits),
		sdktrace.WithSampler(sdktrace.ParentBased(sdktrace.TraceIDRatioBased(settings.TraceSample))))
	t.tracer = t.provider.Tracer("tidings")
	return nil
}

// loggingExporter keeps failures from the library's global handler, which is not the site's log.
type loggingExporter struct {
	sdktrace.SpanExporter
	log *slog.Logger
}

func (e loggingExporter) ExportSpans(ctx context.Context, spans []sdktrace.ReadOnlySpan) error {
	if err := e.SpanExporter.ExportSpans(ctx, spans); err != nil {
		e.log.WarnContext(ctx, "cannot send traces", "spans", len(spans), "error", err)
	}
	return nil
}

// start begins a span, which begins a trace if the context is in none. Its caller names and describes
// it, if it is recording.
func (t *Telemetry) start(ctx context.Context, kind trace.SpanKind) (context.Context, trace.Span) {
	if t.tracer == nil {
		return ctx, noop.Span{}
	}
	return t.tracer.Start(ctx, "", trace.WithSpanKind(kind))
}

// within is start for work that is worth a span only as a part of other work.
func (t *Telemetry) within(ctx context.Context, kind trace.SpanKind) (context.Context, trace.Span) {
	if !trace.SpanContextFromContext(ctx).IsSampled() {
		return ctx, noop.Span{}
	}
	return t.start(ctx, kind)
}

// untraced returns a context in which no span is recorded, here or in a process that it reaches.
func (t *Telemetry) untraced(ctx context.Context) context.Context {
	if t.tracer == nil {
		return ctx
	}
	return trace.ContextWithSpanContext(ctx, trace.NewSpanContext(trace.SpanContextConfig{TraceID: trace.TraceID{1}, SpanID: trace.SpanID{1}}))
}

func describe(span trace.Span, name string, attributes ...attribute.KeyValue) {
	span.SetName(name)
	span.SetAttributes(attributes...)
}

func end(span trace.Span, failed bool) {
	if failed {
		span.SetStatus(codes.Error, "")
	}
	span.End()
}
