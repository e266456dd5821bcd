package bench

import (
	"slices"
	"testing"
	"time"

	"tidings/bench/dataset"
	"tidings/bench/workload"
	"tidings/internal/contract"
	"tidings/internal/testrig"
)

func medianOf[T ~int64 | ~float64](values []T) T {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

// BenchmarkWarmFeed compares the CPU of one process for the home feeds of 50 viewers, whom it has just served, with a bare handler's.
func BenchmarkWarmFeed(b *testing.B) {
	data := dataset.Open(b, dataset.Tenth)
	site := contract.Must(testrig.Install(b.TempDir()))(b).Spawn(b, append([]string{"serve", "--no-rate-limits"}, data.Flags...)...)
	defer site.Stop() //nolint:errcheck // Killed, it would leave a log for the next run to recover.
	bare, read := workload.StartBare(b), data.Mix(b, 50, 0).On(workload.NewClient(site.URL))
	measure := func(act workload.Action, requests, pid int) workload.Cost {
		return contract.Must(workload.Measure(func() workload.Result { return workload.Burst{Requests: requests, Callers: 8}.Run(b.Context(), act) }, pid))(b)
	}
	measure(read, 2000, site.PID())

	var ratios, rates []float64
	var feeds, oks []time.Duration
	for b.Loop() {
		for range 5 {
			feed, ok := measure(read, 3000, site.PID()), measure(bare.Ask, 20_000, bare.PID)
			feeds, oks = append(feeds, feed.PerRequest()), append(oks, ok.PerRequest())
			ratios, rates = append(ratios, float64(feed.PerRequest())/float64(ok.PerRequest())), append(rates, feed.Throughput())
		}
	}
	report(b, "feed/bare", medianOf(ratios))
	report(b, "cpu-µs/feed", medianOf(feeds).Seconds()*1e6)
	report(b, "cpu-µs/bare", medianOf(oks).Seconds()*1e6)
	report(b, "feeds/s", medianOf(rates))
}
