package bench

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"tidings/bench/dataset"
	"tidings/bench/workload"
	"tidings/internal/contract"
	"tidings/internal/stacktest"
	"tidings/internal/testrig"
)

func commonWrites() []workload.Kind {
	return []workload.Kind{workload.Post, workload.Like, workload.Follow}
}

// BenchmarkManyViewers compares the CPU time of the home feed, across 2,000 viewers of the data set, with that of
// a bare handler: on each one's first visit, with no timeline and nothing of theirs cached; on later visits; and with one
// request in ten a write. On the servers there are two processes, and "shared" is a first visit to the second.
func BenchmarkManyViewers(b *testing.B) {
	const viewers, openers, requests, writes = 2000, 200, 4000, 200
	data, binary, bare := dataset.Open(b, *datasetParts), contract.Must(testrig.Install(b.TempDir()))(b), workload.StartBare(b)
	processes := 1
	if stacktest.Enabled() {
		processes = 2
	}
	c := serveCommunity(b, binary, data, processes)
	for round := 1; b.Loop(); round++ {
		// Each round needs viewers who have not been seen. A few go first, to open connections and plan the queries.
		mix := data.Mix(b, round*(openers+viewers), 0)
		unseen := mix.Viewers[(round-1)*(openers+viewers):]
		data.ForgetTimelines(b, unseen)
		for process := range processes {
			c.readEach(process, unseen[:openers])
		}
		mix.Viewers = unseen[openers:]

		least := contract.Must(workload.Measure(func() workload.Result {
			return workload.Burst{Requests: 30_000, Callers: communityCallers}.Run(b.Context(), bare.Ask)
		}, bare.PID))(b)
		b.Logf("%-10s %5.0f/s; CPU µs: %.1f", "bare", least.Throughput(), least.PerRequest().Seconds()*1e6)
		show := func(name string, s spending) {
			b.Logf("%-10s %v", name, s)
			report(b, name+"/bare", s.micros(ownProcesses)/(least.PerRequest().Seconds()*1e6))
		}
		show("cold", c.readEach(0, mix.Viewers))
		if processes > 1 {
			show("shared", c.readEach(1, mix.Viewers))
		}
		show("warm", c.run(requests, mix))
		c.profile("warm", mix)
		mix.Writes = 0.1
		mixed := c.run(requests, mix)
		show("10%-writes", mixed)

		steady := workload.Schedule{Rate: mixed.rate() / 2, Duration: 5 * time.Second, Seed: data.NewSeed(b), InFlight: 2000}.Run(b.Context(), mix.On(c.clients...))
		require.Empty(b, steady.Errors) // Any refusals and drops are in the line below.
		b.Logf("At half that rate, in an open loop: %v; %d MB resident", steady, contract.Must(workload.RSS(c.pids[ownProcesses][0]))(b)>>20)
		c.settle()
		for _, kind := range commonWrites() {
			mix.Writes, mix.Kinds = 1, []workload.Kind{kind}
			b.Logf("%-10s %v", kind, c.run(writes, mix))
		}
	}
}

// BenchmarkTenfold compares the CPU time of reads and writes on the whole data set and on a tenth of it. That of the
// servers counts too, and a write's includes its events. The two sites take turns.
func BenchmarkTenfold(b *testing.B) {
	const turns, viewers, reads, writes = 3, 300, 900, 80
	binary := contract.Must(testrig.Install(b.TempDir()))(b)
	sites := [2]*community{serveCommunity(b, binary, dataset.Open(b, dataset.Tenth), 1), serveCommunity(b, binary, dataset.Open(b, dataset.Full), 1)}
	names := []string{"cold-feed", "warm-feed", "post", "like", "follow"}
	// Each turn has viewers who have not been seen.
	take := func(c *community, turn int) []spending {
		mix := c.Mix(b, (turn+1)*viewers, 0)
		mix.Viewers = mix.Viewers[turn*viewers:]
		c.ForgetTimelines(b, mix.Viewers)
		spent := []spending{c.readEach(0, mix.Viewers), c.run(reads, mix)}
		for _, kind := range commonWrites() {
			mix.Writes, mix.Kinds = 1, []workload.Kind{kind}
			spent = append(spent, c.run(writes, mix))
		}
		return spent
	}
	take(sites[0], 0)
	take(sites[1], 0)
	totals := [2][]spending{make([]spending, len(names)), make([]spending, len(names))}
	for turn := 1; b.Loop(); {
		for end := turn + turns; turn < end; turn++ {
			for _, site := range []int{turn % 2, 1 - turn%2} {
				for i, spent := range take(sites[site], turn) {
					totals[site][i].add(spent)
				}
			}
		}
	}
	for i, name := range names {
		b.Logf("%-9s %v; on a tenth, %.0f µs in all", name, totals[1][i], totals[0][i].micros())
		report(b, name+"-full/tenth", totals[1][i].micros()/totals[0][i].micros())
	}
}
