package bench

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"tidings/bench/workload"
	"tidings/graph"
	"tidings/internal/contract"
	"tidings/internal/stacktest"
	"tidings/internal/testrig"
)

const (
	peerCallers  = 8
	peerRounds   = 3
	peerRequests = 600 // in each round
	// Node compiles what it has run often, so its cost falls for some thousands of requests.
	nodeWarmUp, nativeWarmUp = 3000, 500
)

// A contender is one way to serve the API, and what each of its rounds has cost.
type contender struct {
	name   string
	pid    int
	ask    workload.Action
	warmUp int
	rounds []round
}

// A round has the CPU time of a request: in the process that was asked, and in that of the subgraphs.
type round struct {
	front, behind time.Duration
	throughput    float64
}

// BenchmarkPeers compares the CPU time that gateways take over a home feed, in front of the same
// process of subgraphs. It also compares Apollo Gateway and those subgraphs with one process that has every role.
func BenchmarkPeers(b *testing.B) {
	site := newCircle(b)
	whole, subgraphs := site.serve(), site.serve("--roles=users,social,media,feed,search,notifications")
	supergraph := filepath.Join(b.TempDir(), "supergraph.graphqls")
	require.NoError(b, os.WriteFile(supergraph, []byte(strings.ReplaceAll(graph.Supergraph, "http://127.0.0.1:7481", subgraphs.URL)), 0o600))
	alone := site.binary.Spawn(b, "gateway", "--supergraph", supergraph)

	want := site.answers(whole.URL, workload.HomeFeed, workload.PageSize)
	ours := &contender{name: "tidings-gateway", pid: alone.PID(), ask: site.ask(alone.URL, workload.HomeFeed, want), warmUp: nativeWarmUp}
	one := &contender{name: "one-process", pid: whole.PID(), ask: site.ask(whole.URL, workload.HomeFeed, want), warmUp: nativeWarmUp}
	var peers []*contender
	for _, p := range knownPeers(supergraph) {
		if p.missing != "" {
			fmt.Printf("%s is left out: %s.\n", p.name, p.missing)
			continue
		}
		url, pid := p.start(b)
		peers = append(peers, &contender{name: p.name, pid: pid, ask: site.ask(url, workload.HomeFeed, want), warmUp: p.warmUp})
	}
	if len(peers) == 0 {
		b.Skip("No peer is installed: run make peers.")
	}

	all := append([]*contender{one, ours}, peers...)
	for _, c := range all {
		c.run(b, c.warmUp, subgraphs.PID())
	}
	for b.Loop() {
		for range peerRounds {
			for _, c := range all {
				c.rounds = append(c.rounds, c.run(b, peerRequests, subgraphs.PID()))
			}
		}
	}
	fmt.Printf("The median of %d rounds, for an answer of %d bytes:\n", len(ours.rounds), len(want[0]))
	for _, c := range all {
		r := c.median()
		fmt.Printf("%16s %6d µs of CPU a request, %5d µs in the subgraphs' process, %5.0f requests a second\n", c.name, r.front.Microseconds(), r.behind.Microseconds(), r.throughput)
	}
	for _, p := range peers {
		r := p.median()
		report(b, "tidings-gateway/"+p.name, float64(ours.median().front)/float64(r.front))
		if p.name == apollo {
			report(b, "one-process/apollo-and-subgraphs", float64(one.median().front)/float64(r.front+r.behind))
		}
	}
}

func (c *contender) run(b *testing.B, requests, subgraphs int) round {
	before := contract.Must(workload.CPU(subgraphs))(b)
	cost, err := workload.Measure(func() workload.Result {
		return workload.Burst{Requests: requests, Callers: peerCallers}.Run(b.Context(), c.ask)
	}, c.pid)
	require.NoError(b, err, c.name)
	behind := contract.Must(workload.CPU(subgraphs))(b) - before
	return round{cost.PerRequest(), behind / time.Duration(requests), cost.Throughput()}
}

func (c *contender) median() round {
	return slices.SortedFunc(slices.Values(c.rounds), func(a, b round) int { return cmp.Compare(a.front, b.front) })[len(c.rounds)/2]
}

const apollo = "apollo-gateway"

// A peer is another gateway, whose configuration is in the folder peers.
type peer struct {
	name    string
	missing string // why it cannot run
	warmUp  int
	// {port} in either stands for its port.
	command, environment []string
}

func knownPeers(supergraph string) []peer {
	node, noNode := filepath.Join(stacktest.Root(), ".tools/node/bin/node"), ""
	for _, path := range []string{node, "peers/node_modules/.package-lock.json"} {
		if _, err := os.Stat(path); err != nil {
			noNode = "run make peers"
		}
	}
	router, err := exec.LookPath(cmp.Or(os.Getenv("TIDINGS_TEST_HIVE_ROUTER"), "hive_router"))
	var noRouter string
	if err != nil {
		noRouter = "install it as docs/performance.md says, and put it on the PATH or set TIDINGS_TEST_HIVE_ROUTER to the program's path"
	}
	return []peer{
		{apollo, noNode, nodeWarmUp, []string{node, "apollo.js", supergraph, "{port}"}, []string{"NODE_ENV=production", "APOLLO_TELEMETRY_DISABLED=true"}},
		{
			"hive-gateway", noNode, nodeWarmUp,
			[]string{node, "node_modules/.bin/hive-gateway", "supergraph", supergraph, "--config-path=hive-gateway.js", "--host=127.0.0.1", "--port={port}"},
			[]string{"NODE_ENV=production"},
		},
		{
			"hive-router", noRouter, nativeWarmUp, []string{router},
			[]string{"ROUTER_CONFIG_FILE_PATH=hive-router.yaml", "SUPERGRAPH_FILE_PATH=" + supergraph, "HOST=127.0.0.1", "PORT={port}"},
		},
	}
}

// start passes on none of this process's variables, since a token among them would switch a peer's reporting on.
func (p peer) start(b *testing.B) (url string, pid int) {
	address := unusedAddress(b)
	_, port, _ := net.SplitHostPort(address)
	withPort := func(words []string) (filled []string) {
		for _, word := range words {
			filled = append(filled, strings.ReplaceAll(word, "{port}", port))
		}
		return filled
	}
	command := exec.CommandContext(b.Context(), p.command[0], withPort(p.command[1:])...)
	command.Dir, command.Env, command.Stdout, command.Stderr = "peers", withPort(p.environment), b.Output(), b.Output()
	require.NoError(b, command.Start())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = command.Wait()
	}()
	b.Cleanup(func() { <-ended })

	client := workload.NewClient("http://" + address)
	defer client.Close()
	testrig.Until(b, p.name+" answers", func() bool {
		select {
		case <-ended:
			b.Fatalf("%s has ended: %v", p.name, command.ProcessState)
		default:
		}
		_, err := client.Query(b.Context(), "", "{ __typename }", nil)
		return err == nil
	})
	return client.URL, command.Process.Pid
}
