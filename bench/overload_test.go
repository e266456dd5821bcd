package bench

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"tidings/bench/workload"
	"tidings/internal/contract"
)

// overloadPage makes a request dear enough that one core can offer three times what another can serve.
const overloadPage = 60

var overloadBacklog = flag.Int("backlog", 256, "the --overload-backlog of Overload's server; with 0 it refuses nothing")

// BenchmarkOverload finds the capacity of a server that has one core, offers it 70% of that, then 300%, and then
// 70% again. It compares the latencies of the requests that are answered, and the server's memory over time.
func BenchmarkOverload(b *testing.B) {
	site := newCircle(b)
	b.Setenv("GOMAXPROCS", "1")
	server := site.serve(fmt.Sprint("--overload-backlog=", *overloadBacklog))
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
	// offer keeps one open loop going, and returns the server's memory at each of its seconds.
	offer := func(share float64, seconds int) (result workload.Result, rss []int) {
		seed++
		before, ended := contract.Must(workload.CPU(server.PID()))(b), make(chan struct{})
		go func() {
			defer close(ended)
			result = workload.Schedule{Rate: share * capacity, Duration: time.Duration(seconds) * time.Second, Seed: seed, InFlight: 8000}.Run(b.Context(), ask)
		}()
		for range seconds {
			time.Sleep(time.Second)
			rss = append(rss, contract.Must(workload.RSS(server.PID()))(b)/1e6)
		}
		<-ended
		cost := workload.Cost{Result: result, CPU: contract.Must(workload.CPU(server.PID()))(b) - before}
		fmt.Printf("%3.0f%%: %v; p99 of refusals %v; %d µs of CPU an answer; MB: %v\n", 100*share,
			result, result.Refusals.Percentile(99).Round(time.Microsecond), cost.PerRequest().Microseconds(), rss)
		require.Zero(b, result.Failed, "%v", result.Errors)
		return result, rss
	}
	for b.Loop() {
		usual, usualRSS := offer(0.7, 15)
		require.NoError(b, usual.Err())
		over, overRSS := offer(3, 40)
		offer(0.7, 2)
		after, _ := offer(0.7, 3)
		require.NoError(b, after.Err())
		require.Equal(b, *overloadBacklog > 0, over.Refused > 0)

		report(b, "offered/capacity", float64(over.Offered-over.Dropped)/over.Elapsed.Seconds()/capacity)
		report(b, "answered/capacity", over.Throughput()/capacity)
		report(b, "p99-at-300%/at-70%", float64(over.Answers.Percentile(99))/float64(usual.Answers.Percentile(99)))
		report(b, "most-rss/at-70%", float64(slices.Max(overRSS))/float64(slices.Max(usualRSS)))
		report(b, "last-rss/at-70%", float64(overRSS[len(overRSS)-1])/float64(slices.Max(usualRSS)))
	}
}
