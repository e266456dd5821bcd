package bench

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"tidings/bench/dataset"
	"tidings/bench/workload"
	"tidings/internal/contract"
	"tidings/internal/stacktest"
	"tidings/internal/testrig"
)

const (
	communityCallers = 8
	// ownProcesses names the Tidings processes, beside the servers.
	ownProcesses = "tidings"
)

var datasetParts = flag.Int("parts", dataset.Full, "run ManyViewers and StoredBytes on one part in so many of the data set")

// community is the data set, served by processes of the real binary that have every role and keep metrics.
type community struct {
	*dataset.Site
	b        *testing.B
	clients  []*workload.Client
	admins   []*testrig.Client
	pids     map[string][]int
	profiled string // The first process's admin port.
}

func serveCommunity(b *testing.B, binary testrig.Binary, data *dataset.Site, processes int) *community {
	c := &community{Site: data, b: b, pids: map[string][]int{}}
	for range processes {
		admin := unusedAddress(b)
		c.profiled = cmp.Or(c.profiled, admin)
		process := binary.Spawn(testrig.Logging(b, io.Discard), append([]string{"serve", "--no-rate-limits", "--admin-listen", admin}, data.Flags...)...)
		b.Cleanup(func() { _ = process.Stop() }) // Killed, it would leave a log for the next run to recover.
		client := workload.NewClient(process.URL)
		b.Cleanup(client.Close)
		c.clients, c.admins = append(c.clients, client), append(c.admins, testrig.EndpointAt(b, "http://"+admin).Anonymous())
		c.pids[ownProcesses] = append(c.pids[ownProcesses], process.PID())
	}
	for _, server := range storeServers() {
		var pid int
		contract.Must(fmt.Sscan(string(contract.Must(os.ReadFile(stacktest.Path("run/"+server+".pid")))(b)), &pid))(b)
		c.pids[server] = []int{pid}
	}
	testrig.Until(b, "the stores are ready", func() bool {
		return !slices.ContainsFunc(c.admins, func(admin *testrig.Client) bool {
			up := admin.Scrape().Of("tidings_dependency_up")
			return up.Sum("tidings_dependency_up") < float64(len(up))
		})
	})
	c.settle()
	return c
}

// storeServers returns those that the workload can keep busy.
func storeServers() []string {
	if !stacktest.Enabled() {
		return nil
	}
	return []string{"mongo", "neo4j", "redis", "activemq", "solr"}
}

// profile keeps a mix going for as long as the first process is being profiled.
func (c *community) profile(name string, mix workload.Mix) {
	for saved := profile(c.b, c.profiled, "profile?seconds=10", name); *profiles != ""; c.run(4000, mix) {
		select {
		case <-saved:
			return
		default:
		}
	}
}

// settle waits until the workers have handled every event.
func (c *community) settle() {
	testrig.Until(c.b, "no event waits", func() bool {
		metrics := c.admins[0].Scrape()
		require.Zero(c.b, metrics.Sum("tidings_dead_letters"))
		return len(metrics.Of("tidings_queue_depth", "stage=consumer")) > 0 && metrics.Sum("tidings_queue_depth") == 0
	})
}

// spending is what some requests cost.
type spending struct {
	requests int
	elapsed  time.Duration
	cpu      map[string]time.Duration // By the name of a server, or ownProcesses.
	lookups  map[string]float64       // By the layer of the cache that answered.
}

// spend makes requests as fast as they are answered. Those that write are charged with their events too.
func (c *community) spend(requests int, writes bool, act workload.Action) spending {
	burst := workload.Burst{Requests: requests, Callers: communityCallers, Seed: c.NewSeed(c.b)}
	lookups, cpu, start := c.lookups(), c.cpu(), time.Now()
	require.NoError(c.b, burst.Run(c.b.Context(), act).Err())
	if writes {
		c.settle()
	}
	s := spending{requests, time.Since(start), c.cpu(), c.lookups()}
	for name := range s.cpu {
		s.cpu[name] -= cpu[name]
	}
	for layer := range s.lookups {
		s.lookups[layer] -= lookups[layer]
	}
	return s
}

// readEach has each viewer read their feed once, from one process.
func (c *community) readEach(process int, viewers []workload.Viewer) spending {
	return c.spend(len(viewers), false, func(ctx context.Context, a workload.Arrival) error {
		return workload.Mix{Viewers: viewers[a.N : a.N+1], Full: true}.On(c.clients[process])(ctx, a)
	})
}

func (c *community) run(requests int, mix workload.Mix) spending {
	return c.spend(requests, mix.Writes > 0, mix.On(c.clients...))
}

func (c *community) cpu() map[string]time.Duration {
	used := map[string]time.Duration{}
	for name, pids := range c.pids {
		used[name] = contract.Must(workload.CPU(pids...))(c.b)
	}
	return used
}

func cacheLayers() []string { return []string{"local", "shared", "miss"} }

func (c *community) lookups() map[string]float64 {
	counts := map[string]float64{}
	for _, admin := range c.admins {
		metrics := admin.Scrape()
		for _, layer := range cacheLayers() {
			counts[layer] += metrics.Sum("tidings_cache_lookups_total", "result="+layer)
		}
	}
	return counts
}

func (s *spending) add(more spending) {
	if s.requests == 0 {
		s.cpu, s.lookups = map[string]time.Duration{}, map[string]float64{}
	}
	s.requests, s.elapsed = s.requests+more.requests, s.elapsed+more.elapsed
	for name, used := range more.cpu {
		s.cpu[name] += used
	}
	for layer, n := range more.lookups {
		s.lookups[layer] += n
	}
}

func (s spending) rate() float64 { return float64(s.requests) / s.elapsed.Seconds() }

// micros returns the CPU time of a request to some of the processes, or with no names to all.
func (s spending) micros(names ...string) (sum float64) {
	if len(names) == 0 {
		names = slices.Collect(maps.Keys(s.cpu))
	}
	for _, name := range names {
		sum += float64(s.cpu[name].Microseconds())
	}
	return sum / float64(s.requests)
}

// String gives the throughput, each process's CPU time for a request, and each layer's share of the cache's look-ups.
func (s spending) String() string {
	var line strings.Builder
	fmt.Fprintf(&line, "%5.0f/s; CPU µs:", s.rate())
	for _, name := range append([]string{ownProcesses}, storeServers()...) {
		fmt.Fprintf(&line, " %s %.0f", name, s.micros(name))
	}
	all := s.lookups["local"] + s.lookups["shared"] + s.lookups["miss"]
	fmt.Fprintf(&line, "; %.0f look-ups:", all/float64(s.requests))
	for _, layer := range cacheLayers() {
		fmt.Fprintf(&line, " %s %.1f%%", layer, 100*s.lookups[layer]/max(all, 1))
	}
	return line.String()
}
