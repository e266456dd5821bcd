package chaos

import (
	"errors"
	"path"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/bench/chaos/history"
)

const (
	// downtime is the least that a killed process stays down.
	downtime = time.Second
	// pauseTime outlasts an outbox's lease, the trust in a silent Redis, a client's first attempt and an election.
	pauseTime = 6 * time.Second
)

// fault's harm returns once it has undone what it did. It restarts what it stopped, as a supervisor would, and no more.
type fault struct {
	name string
	harm func(*testing.T, *round)
}

// target is a process or a server.
type target interface {
	signal(*testing.T, syscall.Signal)
	stop(*testing.T, syscall.Signal)
	start(*testing.T)
}

func (r *round) hold(d time.Duration) { sleep(r.site.ctx, d) }

func (r *round) kill(t *testing.T, victim target) {
	victim.stop(t, syscall.SIGKILL)
	r.hold(downtime)
	victim.start(t)
}

func (r *round) pause(t *testing.T, victim target) {
	victim.signal(t, syscall.SIGSTOP)
	r.hold(pauseTime)
	victim.signal(t, syscall.SIGCONT)
}

func (r *round) restart(t *testing.T, victim target) {
	victim.stop(t, syscall.SIGTERM)
	victim.start(t)
}

// faultsOf returns kill-NAME, pause-NAME and restart-NAME for each name.
func faultsOf(names ...string) (faults []fault) {
	for _, name := range names {
		find := func(t *testing.T, r *round) target {
			if slices.Contains(servers(), name) {
				return r.site.stack.server(t, name)
			}
			return r.site.process(name)
		}
		faults = append(faults,
			fault{"kill-" + name, func(t *testing.T, r *round) { r.kill(t, find(t, r)) }},
			fault{"pause-" + name, func(t *testing.T, r *round) { r.pause(t, find(t, r)) }},
			fault{"restart-" + name, func(t *testing.T, r *round) { r.restart(t, find(t, r)) }})
	}
	return faults
}

// roleFaults touch no server, so they can run on ones that are shared.
func roleFaults() []fault {
	return append(faultsOf(slices.Concat([]string{"gateway"}, subgraphs(), []string{"worker", "node"})...),
		fault{"rolling-restart", func(t *testing.T, r *round) {
			for _, n := range r.random.Perm(len(r.site.processes)) {
				if p := r.site.processes[n]; p.name != "nginx" {
					r.restart(t, p)
				}
			}
		}})
}

func serverFaults() []fault {
	return append(faultsOf(servers()...),
		fault{"flush-redis", func(t *testing.T, r *round) {
			for range 5 {
				r.site.stack.flushRedis(t)
				r.hold(downtime / 2)
			}
		}},
		fault{"stepdown-mongo", func(t *testing.T, r *round) { r.site.stack.stepDown(t) }},
		fault{"kill-whole-mongo", func(t *testing.T, r *round) {
			r.kill(t, server{r.site.stack, "mongo", []string{"mongo-1", "mongo-2", "mongo-3"}})
		}})
}

func embeddedFaults() []fault {
	return append(faultsOf("embedded"),
		fault{"full-disk", func(t *testing.T, r *round) {
			defer r.fillDisk(t)()
			r.hold(2 * downtime)
		}},
		// It may or may not start while there is no room, but must once there is.
		fault{"full-disk-and-kill", func(t *testing.T, r *round) {
			free, p := r.fillDisk(t), r.site.process("embedded")
			p.stop(t, syscall.SIGKILL)
			p.launch(t)
			r.site.until(t, "it has started or given up", func() error {
				if p.gone() {
					return nil
				}
				return p.ask("/healthz")
			})
			if free(); p.gone() {
				p.start(t)
			}
		}})
}

// fillDisk returns once a write has failed, since a log has room of its own for a while.
func (r *round) fillDisk(t *testing.T) (free func()) {
	before := r.count(history.Unknown)
	free = r.site.disk.fill(t)
	r.site.until(t, "the full disk fails a write", func() error {
		if r.count(history.Unknown) == before {
			return errors.New("every write is answered")
		}
		return nil
	})
	return free
}

// choose returns the faults that match some patterns, such as "kill-*,flush-redis", in the order of those.
func choose(faults []fault, patterns string) (chosen []fault) {
	for _, pattern := range split(patterns) {
		for _, f := range faults {
			if matched, _ := path.Match(pattern, f.name); matched && !slices.Contains(names(chosen), f.name) {
				chosen = append(chosen, f)
			}
		}
	}
	return chosen
}

func shuffled(seed uint64, faults []fault) []fault {
	seeded(seed, "order").Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
	return faults
}

func split(patterns string) []string { return strings.Fields(strings.ReplaceAll(patterns, ",", " ")) }

func names(faults []fault) (names []string) {
	for _, f := range faults {
		names = append(names, f.name)
	}
	return names
}

func allFaults() []fault { return slices.Concat(embeddedFaults(), roleFaults(), serverFaults()) }

func TestFaultsAreChosenByName(t *testing.T) {
	require.Len(t, choose(allFaults(), "*"), 54)
	assert.Equal(t, []string{"kill-redis", "pause-redis", "restart-redis", "flush-redis", "kill-feed"}, names(choose(allFaults(), "*-redis, kill-feed,kill-redis")))
	assert.Empty(t, choose(allFaults(), "kill"))
}
