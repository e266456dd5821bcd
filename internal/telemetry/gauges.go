package telemetry

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"tidings/internal/events"
)

// readTimeout is within the 10 seconds that Prometheus gives a scrape.
const readTimeout = 4 * time.Second

// A probe reads gauges at each scrape, so that they cost nothing in between. Probes run side by side.
type probe func(chan<- prometheus.Metric)

// Describe says nothing, which lets several probes share a metric.
func (probe) Describe(chan<- *prometheus.Desc) {}

func (p probe) Collect(metrics chan<- prometheus.Metric) { p(metrics) }

type setter func(gauge *prometheus.Desc, value float64, labels ...string)

// watch adds a probe. One that fails costs a scrape only its own series.
func (t *Telemetry) watch(read func(context.Context, setter) error) {
	t.registry.MustRegister(probe(func(metrics chan<- prometheus.Metric) {
		ctx, cancel := context.WithTimeout(t.untraced(context.Background()), readTimeout)
		defer cancel()
		err := read(ctx, func(gauge *prometheus.Desc, value float64, labels ...string) {
			metrics <- prometheus.MustNewConstMetric(gauge, prometheus.GaugeValue, value, labels...)
		})
		if err != nil {
			t.log.WarnContext(ctx, "a scrape lacks some metrics", "error", err)
		}
	}))
}

// WatchConnections reports how many streams are open on a transport.
func (t *Telemetry) WatchConnections(transport string, count func() int) {
	open := prometheus.NewDesc("tidings_connections", "Sockets and event streams that are open.", []string{"transport"}, nil)
	t.watch(func(_ context.Context, set setter) error {
		set(open, float64(count()), transport)
		return nil
	})
}

// WatchDependency reports whether a store or a subgraph answers.
func (t *Telemetry) WatchDependency(name string, check func(context.Context) error) {
	up := prometheus.NewDesc("tidings_dependency_up", "Whether a store or a remote subgraph answers.", []string{"name"}, nil)
	t.watch(func(ctx context.Context, set setter) error {
		value := 0.0
		if check(ctx) == nil {
			value = 1
		}
		set(up, value, name)
		return nil
	})
}

// WatchQueues reports the work that waits at one stage. Those of the named queues that have no load are empty.
func (t *Telemetry) WatchQueues(stage string, names []string, read func(context.Context) ([]events.Load, error)) {
	labels := []string{"stage", "name"}
	depth := prometheus.NewDesc("tidings_queue_depth", "Events or deliveries that are waiting or in hand.", labels, nil)
	age := prometheus.NewDesc("tidings_queue_oldest_age_seconds", "Time since the oldest of them was caused.", labels, nil)
	t.watch(func(ctx context.Context, set setter) error {
		loads, err := read(ctx)
		if err != nil {
			return err
		}
		byName := map[string]events.Load{}
		for _, name := range names {
			byName[name] = events.Load{}
		}
		for _, load := range loads {
			byName[load.Name] = load
		}
		for name, load := range byName {
			var waited time.Duration
			if load.Depth > 0 && !load.Oldest.IsZero() {
				waited = max(t.now().Sub(load.Oldest), 0)
			}
			set(depth, float64(load.Depth), stage, name)
			set(age, waited.Seconds(), stage, name)
		}
		return nil
	})
}

// WatchDeadLetters reports how many a queue has, up to a number that is cheap to read.
func (t *Telemetry) WatchDeadLetters(queue events.Queue) {
	dead := prometheus.NewDesc("tidings_dead_letters", "Events that their consumers have given up on, counted up to 100.", nil, nil)
	t.watch(func(ctx context.Context, set setter) error {
		letters, err := queue.DeadLetters(ctx, 100)
		if err == nil {
			set(dead, float64(len(letters)))
		}
		return err
	})
}
