package bench

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"slices"
	"strings"
	"sync"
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
// 70% again. It compares the latencies of the requests that are answered, and the server's memory. A shared
// machine's speed drifts, so it does all that several times and reports the medians.
func BenchmarkOverload(b *testing.B) {
	const cycles, onset = 5, 2 * time.Second
	site := newCircle(b)
	b.Setenv("GOMAXPROCS", "1")
	flags, admin := []string{fmt.Sprint("--overload-backlog=", *overloadBacklog)}, unusedAddress(b)
	if *profiles != "" { // The port brings metrics, which cost CPU.
		flags = append(flags, "--admin-listen", admin)
	}
	server := site.serve(flags...)
	query := strings.Replace(workload.HomeFeed, fmt.Sprint("first: ", workload.PageSize), fmt.Sprint("first: ", overloadPage), 1)
	ask := site.ask(server.URL, query, site.answers(server.URL, query, overloadPage))
	capacityNow := func() float64 {
		result := workload.Burst{Requests: 1500, Callers: 8}.Run(b.Context(), ask)
		require.Zero(b, result.Failed, "%v", result.Errors)
		return result.Throughput()
	}
	capacityNow() // This warms it up.

	var seed uint64
	// offer keeps an open loop going, and returns the most memory that the server had meanwhile.
	offer := func(name string, rate float64, duration time.Duration, act workload.Action) (result workload.Result, rss float64) {
		seed++
		before, ended := contract.Must(workload.CPU(server.PID()))(b), make(chan struct{})
		go func() {
			defer close(ended)
			result = workload.Schedule{Rate: rate, Duration: duration, Seed: seed, InFlight: 8000}.Run(b.Context(), act)
		}()
		for ticks, running := time.Tick(time.Second/4), true; running; {
			select {
			case <-ticks:
				rss = max(rss, float64(contract.Must(workload.RSS(server.PID()))(b)))
			case <-ended:
				running = false
			}
		}
		cost := workload.Cost{Result: result, CPU: contract.Must(workload.CPU(server.PID()))(b) - before}
		fmt.Printf("%10s: %v; refusals' p50 %v; %d µs of CPU an answer; %.0f MB\n",
			name, result, result.Refusals.Percentile(50).Round(time.Microsecond), cost.PerRequest().Microseconds(), rss/1e6)
		require.Zero(b, result.Failed, "%v", result.Errors)
		return result, rss
	}
	var firstRSS float64
	figures := map[string][]float64{}
	note := func(unit string, value float64) { figures[unit] = append(figures[unit], value) }
	for b.Loop() {
		for range cycles {
			capacity := capacityNow()
			fmt.Printf("Capacity: %.0f feeds of %d posts a second.\n", capacity, overloadPage)
			usual, usualRSS := offer("70%", 0.7*capacity, 5*time.Second, ask)
			late := lateAnswers{from: time.Now().Add(onset)}
			profile(b, admin, "profile?seconds=1", "onset")
			time.AfterFunc(time.Second/4, func() { profile(b, admin, "goroutine", "backlog") })
			over, overRSS := offer("300%", 3*capacity, 10*time.Second, late.watch(ask))
			offer("recovery", 0.7*capacity, 2*time.Second, ask)
			after, _ := offer("70% again", 0.7*capacity, 2*time.Second, ask)
			fmt.Printf("After the first %v at 300%%, p99 was %v.\n", onset, late.p99().Round(time.Microsecond))
			firstRSS = cmp.Or(firstRSS, usualRSS) // The later ones follow an overload.

			note("offered/capacity", float64(over.Offered-over.Dropped)/over.Elapsed.Seconds()/capacity)
			note("answered/capacity", over.Throughput()/capacity)
			note("p99-at-300%/at-70%", float64(over.Answers.Percentile(99))/float64(usual.Answers.Percentile(99)))
			note("p99-after-onset/at-70%", float64(late.p99())/float64(usual.Answers.Percentile(99)))
			note("rss-at-300%/before", overRSS/firstRSS)
			note("%-refused-at-300%", 100*float64(over.Refused)/float64(over.Offered))
			note("%-refused-afterwards", 100*float64(after.Refused)/float64(after.Offered))
		}
	}
	require.Equal(b, *overloadBacklog > 0, medianOf(figures["%-refused-at-300%"]) > 0)
	require.Zero(b, medianOf(figures["%-refused-afterwards"]))
	for unit, values := range figures {
		report(b, unit, medianOf(values))
	}
}

// lateAnswers keeps the latencies of the answered requests that were due from some moment on.
type lateAnswers struct {
	from time.Time

	mu        sync.Mutex
	latencies workload.Latencies
}

func (l *lateAnswers) watch(act workload.Action) workload.Action {
	return func(ctx context.Context, a workload.Arrival) error {
		err := act(ctx, a)
		if err == nil && a.Due.After(l.from) {
			l.mu.Lock()
			defer l.mu.Unlock()
			l.latencies = append(l.latencies, time.Since(a.Due))
		}
		return err
	}
}

func (l *lateAnswers) p99() time.Duration {
	slices.Sort(l.latencies)
	return l.latencies.Percentile(99)
}
