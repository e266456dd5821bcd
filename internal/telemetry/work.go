package telemetry

import (
	"context"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"tidings/internal/events"
)

// Consumer returns the Observer of the named consumer's worker, or nil if t is.
func (t *Telemetry) Consumer(name string) events.Observer {
	if t == nil {
		return nil
	}
	for _, outcome := range []events.Outcome{events.Handled, events.Retried, events.Buried} {
		t.events.WithLabelValues(name, string(outcome)) // So that the first is seen as a rise.
	}
	took, lag := t.eventTime.WithLabelValues(name), t.eventLag.WithLabelValues(name)
	return func(ctx context.Context, event events.Event) (context.Context, func(events.Outcome)) {
		began := time.Now()
		ctx, span := t.within(event.Continue(ctx), trace.SpanKindConsumer)
		return ctx, func(outcome events.Outcome) {
			took.Observe(time.Since(began).Seconds())
			if caused := event.ID.Time(); outcome == events.Handled && !caused.IsZero() {
				lag.Observe(max(t.now().Sub(caused), 0).Seconds())
			}
			t.events.WithLabelValues(name, string(outcome)).Inc()
			if span.IsRecording() {
				describe(span, "process "+name, attribute.String("messaging.destination.name", name),
					attribute.String("tidings.event_type", event.Type), attribute.String("tidings.outcome", string(outcome)))
			}
			end(span, outcome == events.Retried || outcome == events.Buried)
		}
	}
}

// Deliveries adds to the pushes or webhook calls that have had a result.
func (t *Telemetry) Deliveries(channel, result string, n int) {
	t.deliveries.WithLabelValues(channel, result).Add(float64(n))
}
