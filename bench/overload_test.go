package bench

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"tidings/bench/workload"
	"tidings/internal/contract"
)

const (
	// overloadPage makes a request dear enough that one core can offer three times what another can serve.
	overloadPage    = 60
	overloadStretch = 2 * time.Second
)

// BenchmarkOverload finds the capacity of a server that has one core, offers it 70% of that, then 300%, and then
// 70% again. It compares the latencies of the requests that are answered, and the server's memory over time.
func BenchmarkOverload(b *testing.B) {
	site := newCircle(b)
	b.Setenv("GOMAXPROCS", "1")
	server := site.serve()
	query := strings.Replace(workload.HomeFeed, fmt.Sprint("first: ", workload.PageSize), fmt.Sprint("first: ", overloadPage), 1)
	ask := site.ask(server.URL, query, site.answers(server.URL, query, overloadPage))

	var capacity float64
	for range 3 { // The first warms it up.
		result := workload.Burst{Requests: 1000, Callers: 8}.Run(b.Context(), ask)
		require.NoError(b, result.Err())
		capacity = max(capacity, result.Throughput())
	}
	fmt.Printf("Capacity: %.0f feeds of %d posts a second.\n", capacity, overloadPage)

	var seed uint64
	offer := func(share float64, stretches int) (all []stretch) {
		for range stretches {
			seed++
			before := contract.Must(workload.CPU(server.PID()))(b)
			result := workload.Schedule{Rate: share * capacity, Duration: overloadStretch, Seed: seed, InFlight: 4000}.Run(b.Context(), ask)
			cost := workload.Cost{Result: result, CPU: contract.Must(workload.CPU(server.PID()))(b) - before}
			s := stretch{result, contract.Must(workload.RSS(server.PID()))(b)}
			fmt.Printf("%3.0f%% offered: %v; p99 of refusals %v; %d µs of CPU an answer; %d MB\n", 100*s.rate()/capacity,
				result, result.Refusals.Percentile(99).Round(time.Microsecond), cost.PerRequest().Microseconds(), s.rss>>20)
			require.Zero(b, result.Failed, "%v", result.Errors)
			all = append(all, s)
		}
		return all
	}
	for b.Loop() {
		usual, over, after := offer(0.7, 6), offer(3, 10), offer(0.7, 2)
		steady := over[1:] // Until a backlog has stood, it is taken for a burst.
		var offered, answered float64
		for _, s := range steady {
			offered, answered = offered+s.rate()/float64(len(steady)), answered+s.Throughput()/float64(len(steady))
		}
		require.Positive(b, steady[0].Refused)
		report(b, "offered/capacity", offered/capacity)
		report(b, "answered/capacity", answered/capacity)
		report(b, "p99-at-300%/at-70%", p99Of(steady)/p99Of(usual))
		report(b, "p99-with-onset/at-70%", p99Of(over)/p99Of(usual))
		report(b, "last-rss/first-rss", float64(over[len(over)-1].rss)/float64(over[0].rss))
		report(b, "refused-afterwards", float64(after[1].Refused))
	}
}

// A stretch is a part of a run, with the server's memory at its end.
type stretch struct {
	workload.Result
	rss int
}

// rate is the number of requests that were really sent each second.
func (s stretch) rate() float64 { return float64(s.Offered-s.Dropped) / s.Elapsed.Seconds() }

func p99Of(stretches []stretch) float64 {
	var all workload.Latencies
	for _, s := range stretches {
		all = append(all, s.Answers...)
	}
	slices.Sort(all)
	return float64(all.Percentile(99))
}
