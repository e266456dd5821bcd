package telemetry

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"tidings/internal/backend"
	"tidings/internal/blob"
	"tidings/internal/events"
	"tidings/internal/fault"
	"tidings/internal/id"
)

// Store returns the Observer of the named store's calls.
func (t *Telemetry) Store(store string) backend.Observer {
	failures := t.storeFailures.WithLabelValues(store)
	return func(ctx context.Context, operation, subject string) backend.Ended {
		began := time.Now()
		_, span := t.within(ctx, trace.SpanKindClient)
		return func(failure error) {
			t.storeTime.WithLabelValues(store, operation).Observe(time.Since(began).Seconds())
			failed := failure != nil && !errors.Is(ctx.Err(), context.Canceled)
			if failed {
				failures.Inc()
			}
			if span.IsRecording() {
				describe(span, store+" "+operation, attribute.String("db.operation.name", operation))
				if subject != "" {
					span.SetAttributes(attribute.String("tidings.subject", strings.Join(strings.Fields(subject), " ")))
				}
			}
			end(span, failed)
		}
	}
}

// Cache counts the entities of one read by where they were found.
func (t *Telemetry) Cache(kind id.Kind, local, shared, missed int) {
	kept, ok := t.lookupsByKind.Load(kind) // Finding a counter by its labels costs as much as the read.
	if !ok {
		of := func(result string) prometheus.Counter { return t.lookups.WithLabelValues(string(kind), result) }
		kept, _ = t.lookupsByKind.LoadOrStore(kind, &lookupCounters{of("local"), of("shared"), of("miss")})
	}
	counters := kept.(*lookupCounters)
	counters.local.Add(float64(local))
	counters.shared.Add(float64(shared))
	counters.missed.Add(float64(missed))
}

type lookupCounters struct{ local, shared, missed prometheus.Counter }

// Blobs returns a blob store whose calls are reported. Keys hold IDs, and so are not.
func (t *Telemetry) Blobs(name string, store blob.Store) blob.Store {
	return observedBlobs{store, t.Store(name)}
}

type observedBlobs struct {
	blob.Store
	observer backend.Observer
}

func (b observedBlobs) Put(ctx context.Context, key string, content io.Reader) error {
	ended := b.observer(ctx, "put", "")
	err := b.Store.Put(ctx, key, content)
	ended(blobFailure(err))
	return err
}

func (b observedBlobs) Open(ctx context.Context, key string) (io.ReadSeekCloser, error) {
	ended := b.observer(ctx, "open", "")
	content, err := b.Store.Open(ctx, key)
	ended(blobFailure(err))
	return content, err
}

func (b observedBlobs) DeletePrefix(ctx context.Context, prefix string) error {
	ended := b.observer(ctx, "delete", "")
	err := b.Store.DeletePrefix(ctx, prefix)
	ended(blobFailure(err))
	return err
}

// blobFailure leaves out a blob that is missing, and an upload that breaks off or is too large.
func blobFailure(err error) error {
	if _, disk := errors.AsType[*fs.PathError](err); disk || fault.Is(err, fault.Unavailable) {
		return err
	}
	return nil
}

// Queue returns a queue whose sends are reported.
func (t *Telemetry) Queue(name string, queue events.Queue) events.Queue {
	return observedQueue{queue, t.Store(name)}
}

type observedQueue struct {
	events.Queue
	observer backend.Observer
}

func (q observedQueue) Send(ctx context.Context, messages []events.Message) error {
	ended := q.observer(ctx, "send", "")
	err := q.Queue.Send(ctx, messages)
	ended(err)
	return err
}
