package telemetry

import (
	"context"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"
)

// Operation reports a GraphQL operation that is starting, by the first of its root fields, which the
// schema bounds. Its name is the client's choice, and so goes only in a span.
func (t *Telemetry) Operation(ctx context.Context, kind, name string, fields []string) (_ context.Context, done func(code string)) {
	field := "__typename"
	for _, f := range fields {
		if f != "__typename" {
			field = f
			break
		}
	}
	if kind == "subscription" { // It may last for days, and its trace would never end.
		running := t.subscriptions.WithLabelValues(field)
		running.Inc()
		return t.untraced(ctx), func(code string) {
			t.operations.WithLabelValues(kind, field, codeLabel(code)).Inc()
			running.Dec()
		}
	}
	began := time.Now()
	ctx, span := t.start(ctx, trace.SpanKindInternal)
	return ctx, func(code string) {
		code = codeLabel(code)
		t.operations.WithLabelValues(kind, field, code).Inc()
		t.operationTime.WithLabelValues(kind, field).Observe(time.Since(began).Seconds())
		if span.IsRecording() {
			describe(span, kind+" "+field, attribute.String("graphql.operation.type", kind), attribute.String("graphql.operation.name", name),
				attribute.String("tidings.code", code), attribute.String("tidings.request_id", requestID(ctx)))
		}
		end(span, code == "INTERNAL" || code == "UNAVAILABLE")
	}
}

// Refused reports an operation that will not start.
func (t *Telemetry) Refused(_ context.Context, code string) {
	t.refusals.WithLabelValues(codeLabel(code)).Inc()
}

// Overloaded reports a request that is refused for lack of room. The supergraph bounds the causes.
func (t *Telemetry) Overloaded(_ context.Context, cause string) {
	t.overloads.WithLabelValues(cause).Inc()
}

// codeLabel bounds the codes, since an outside subgraph may make up any.
func codeLabel(code string) string {
	switch code {
	case "":
		return "OK"
	case "BAD_USER_INPUT", "UNAUTHENTICATED", "FORBIDDEN", "NOT_FOUND", "CONFLICT", "RATE_LIMITED", "LIMIT_EXCEEDED", "UNAVAILABLE", "INTERNAL",
		"BAD_REQUEST", "GRAPHQL_PARSE_FAILED", "GRAPHQL_VALIDATION_FAILED", "PERSISTED_QUERY_NOT_FOUND", "PERSISTED_QUERY_NOT_IN_LIST", "CANCELLED":
		return code
	default:
		return "OTHER"
	}
}

// Fetch reports a query or mutation that the gateway is sending to a subgraph.
func (t *Telemetry) Fetch(ctx context.Context, subgraph string) (_ context.Context, done func(error)) {
	began := time.Now()
	ctx, span := t.within(ctx, trace.SpanKindClient)
	return ctx, func(err error) {
		t.fetchTime.WithLabelValues(subgraph).Observe(time.Since(began).Seconds())
		// The series starts at 0, or Prometheus would not see the first failure as a rise.
		if failures := t.fetchFailures.WithLabelValues(subgraph); err != nil {
			failures.Inc()
		}
		if span.IsRecording() {
			describe(span, "subgraph "+subgraph)
		}
		end(span, err != nil)
	}
}
