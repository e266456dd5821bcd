package bench

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"tidings/bench/dataset"
	"tidings/internal/contract"
	"tidings/internal/edgelist"
	"tidings/internal/testrig"
)

const followsEach, postsEach = 10, 5

// grownGraph has each newcomer follow earlier accounts, half of them in proportion to their follows. So hubs
// grow with the graph, as they do in real ones.
func grownGraph(accounts int) *edgelist.Graph {
	random, graph := rand.New(rand.NewPCG(1, 1)), &edgelist.Graph{}
	for from := range uint64(accounts) {
		graph.Nodes = append(graph.Nodes, from)
		var chosen []uint64
		for len(chosen) < int(min(from, followsEach)) {
			to := random.Uint64N(from)
			if len(graph.Edges) > 0 && random.IntN(2) == 0 {
				to = graph.Edges[random.IntN(len(graph.Edges))].To
			}
			if !slices.Contains(chosen, to) {
				chosen = append(chosen, to)
			}
		}
		for _, to := range chosen {
			graph.Edges = append(graph.Edges, edgelist.Edge{From: from, To: to})
		}
	}
	return graph
}

// commandCPU runs a command, checks its summary, and returns its CPU time, which includes the work that it causes.
func commandCPU(b *testing.B, binary testrig.Binary, stores []string, summary string, args ...string) time.Duration {
	children := func() time.Duration {
		var usage syscall.Rusage
		require.NoError(b, syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage))
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	before := children()
	stdout, stderr, err := binary.Run(b, append(args, stores...)...)
	require.NoError(b, err, stderr)
	require.Contains(b, stdout, summary)
	return children() - before
}

// netCPU is commandCPU less the cost of starting, which would flatter a ratio. It checks that no work is left.
func netCPU(b *testing.B, binary testrig.Binary, stores []string, summary string, args ...string) time.Duration {
	idle := func() time.Duration {
		return commandCPU(b, binary, stores, "0 events are waiting. 0 dead letters", "queue", "status")
	}
	idle() // The first command makes the tables.
	return commandCPU(b, binary, stores, summary, args...) - idle()
}

func reportGrowth(b *testing.B, n int, atN, at10N time.Duration) {
	report(b, "cpu-10n/n", float64(at10N)/float64(atN))
	report(b, "n-log-n", 10*math.Log(float64(10*n))/math.Log(float64(n)))
	report(b, "cpu-µs/account@n", float64(atN.Microseconds())/float64(n*b.N))
	report(b, "cpu-µs/account@10n", float64(at10N.Microseconds())/float64(10*n*b.N))
}

// BenchmarkImportGrowth compares the CPU time of `import graph` for n accounts and for ten times as many.
func BenchmarkImportGrowth(b *testing.B) {
	const n = 4000
	binary := contract.Must(testrig.Install(b.TempDir()))(b)
	run := func(accounts int) time.Duration {
		graph, file := grownGraph(accounts), filepath.Join(b.TempDir(), "edges.txt")
		var lines strings.Builder
		for _, edge := range graph.Edges {
			fmt.Fprintln(&lines, edge.From, edge.To)
		}
		require.NoError(b, os.WriteFile(file, []byte(lines.String()), 0o600))
		summary := fmt.Sprintf("%d accounts (%[1]d new) and %d follows (%[2]d new)", accounts, len(graph.Edges))
		return netCPU(b, binary, testrig.Stores(b), summary, "import", "graph", file)
	}
	var small, large time.Duration
	for b.Loop() {
		small, large = small+run(n), large+run(10*n)
	}
	reportGrowth(b, n, small, large)
}

// BenchmarkJobGrowth compares the CPU time of each job for n accounts, with their follows and posts, and for ten times as many.
func BenchmarkJobGrowth(b *testing.B) {
	const n = 1000
	binary := contract.Must(testrig.Install(b.TempDir()))(b)
	fill := func(accounts int) []string {
		recipe := dataset.Recipe{Graph: grownGraph(accounts), Posts: accounts * postsEach}
		for i := range 1000 {
			recipe.Sentences = append(recipe.Sentences, dataset.Sentence{Language: "en", Text: fmt.Sprintf("a post about topic%d and topic%d", i, i%37)})
		}
		return dataset.Fill(b, testrig.Stores(b), func() dataset.Recipe { return recipe }).Flags
	}
	smallSite, largeSite := fill(n), fill(10*n)
	for _, job := range [][2]string{
		{"recommend", "Ranked"}, {"reindex", "Rebuilt the search index"}, {"recount", "Mended 0 counts of posts"}, {"timelines", "Listed every post"},
	} {
		b.Run(job[0], func(b *testing.B) {
			var small, large time.Duration
			for b.Loop() {
				small += netCPU(b, binary, smallSite, job[1], "jobs", "run", job[0])
				large += netCPU(b, binary, largeSite, job[1], "jobs", "run", job[0])
			}
			reportGrowth(b, n, small, large)
		})
	}
}
