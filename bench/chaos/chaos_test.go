package chaos

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	_ "modernc.org/sqlite" // The driver.

	"tidings/bench/chaos/history"
	"tidings/bench/dataset"
	"tidings/internal/stacktest"
	"tidings/internal/testrig"
)

const (
	// derivedLag is for Solr's commits and for streams, once the queues are empty. It is shorter than any cache's
	// lifetime and a stream's idle check, so that neither can mend what the fault has broken.
	derivedLag = 40 * time.Second
	// shortSeed is that of the runs in CI, unless TIDINGS_TEST_SEED gives another.
	shortSeed = 1
	listed    = 20
)

var install func() (testrig.Binary, error)

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "tidings-bin")
	if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
	defer os.RemoveAll(dir)
	install = sync.OnceValues(func() (testrig.Binary, error) { return testrig.Install(dir) })
	m.Run()
}

func binary(t *testing.T) testrig.Binary {
	installed, err := install()
	require.NoError(t, err)
	return installed
}

func seedOr(t *testing.T, seed uint64) uint64 {
	if given := os.Getenv("TIDINGS_TEST_SEED"); given != "" {
		var err error
		seed, err = strconv.ParseUint(given, 10, 64)
		require.NoError(t, err, "the seed must be a whole number")
	}
	t.Log("the seed is", seed)
	return seed
}

// TestChaos is `make chaos`.
func TestChaos(t *testing.T) {
	patterns := os.Getenv("TIDINGS_TEST_FAULTS")
	if patterns == "" {
		t.Skip("this takes a quarter of an hour or more, on servers of its own: run make chaos")
	}
	for _, pattern := range split(patterns) {
		require.NotEmpty(t, choose(allFaults(), pattern), "no fault matches %q. They are: %s", pattern, strings.Join(names(allFaults()), " "))
	}
	seed, parts, dir := seedOr(t, rand.Uint64N(1e6)), datasetParts(t), ownFolder(t)
	if faults := choose(shuffled(seed, embeddedFaults()), patterns); len(faults) > 0 {
		t.Run("embedded", func(t *testing.T) {
			s, contents := newSite(t, dir), t.TempDir()
			if parts > 0 {
				data := dataset.Open(t, parts)
				s.takeCrowd(t, data)
				contents = data.Config.Data
			}
			s.runEmbedded(t, seed, contents, faults)
		})
	}
	if faults := choose(shuffled(seed, append(roleFaults(), serverFaults()...)), patterns); len(faults) > 0 {
		t.Run("cluster", func(t *testing.T) {
			s := newSite(t, dir)
			s.stack = startStack(t, s)
			if parts > 0 {
				s.takeCrowd(t, dataset.Fill(t, s.stack.flags(), func() dataset.Recipe { return dataset.Slashdot(t, parts) }))
			}
			s.openCluster(t, s.stack.flags())
			s.run(t, seed, faults)
		})
	}
}

// ownFolder returns .tools/chaos, empty. It first stops any servers that a run which was killed has left.
func ownFolder(t *testing.T) string {
	dir := filepath.Join(stacktest.Root(), ".tools", "chaos")
	require.NoError(t, os.MkdirAll(dir, 0o750))
	lock := flock.New(dir + ".lock")
	locked, err := lock.TryLock()
	require.NoError(t, err)
	require.True(t, locked, "another make chaos is running")
	t.Cleanup(func() { _ = lock.Close() })
	require.NoError(t, (&stack{site: &site{dir: dir}}).script("down", servers()...))
	require.NoError(t, os.RemoveAll(dir))
	require.NoError(t, os.Mkdir(dir, 0o750))
	t.Log("the logs are in", dir)
	return dir
}

func TestChaosInShort(t *testing.T) {
	t.Parallel()
	seed, s := seedOr(t, shortSeed), newSite(t, t.TempDir())
	if !stacktest.Enabled() {
		s.runEmbedded(t, seed, t.TempDir(), choose(embeddedFaults(), "kill-embedded,full-disk"))
		return
	}
	s.openCluster(t, testrig.Stores(t))
	s.run(t, seed, choose(roleFaults(), "kill-gateway,kill-feed,kill-node,pause-worker"))
}

func TestChaosFailsWhenTheOutboxIsBroken(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	s.openEmbedded(t, s.path("data"))
	feed, err := sql.Open("sqlite", "file:"+s.path("data/feed.db")+"?_pragma=busy_timeout(60000)")
	require.NoError(t, err)
	_, err = feed.Exec(`CREATE TRIGGER lossy BEFORE INSERT ON outbox WHEN random() % 2 = 0 BEGIN SELECT RAISE(IGNORE); END`)
	require.NoError(t, err)
	require.NoError(t, feed.Close())

	// With empty queues the embedded index and inboxes are final, so there is no lag to wait out.
	violations := newRound(t, s, seedOr(t, shortSeed), "broken-outbox").play(t, func(*testing.T, *round) {}, 0)

	found := describe(violations, len(violations))
	assert.Regexp(t, `(?m)^behind: the search .* lacks post`, found)
	assert.Regexp(t, `(?m)^(incomplete: the screen|behind: the notifications) .* lacks`, found)
	assert.NotRegexp(t, `(?m)^(lost|duplicated|miscounted|unrecovered):`, found, "the writes themselves are whole")
	t.Logf("the checker found %d violations", len(violations))
}

// runEmbedded serves a copy of a data folder, which may be empty.
func (s *site) runEmbedded(t *testing.T, seed uint64, contents string, faults []fault) {
	data := t.TempDir()
	var err error
	if s.disk, err = mountDisk(t, data, contents); err != nil {
		require.NoError(t, os.CopyFS(data, os.DirFS(contents)))
		for _, f := range choose(faults, "full-disk*") {
			t.Run(f.name, func(t *testing.T) { t.Skip("this needs a tmpfs in a mount namespace of its own:", err) })
		}
		faults = slices.DeleteFunc(faults, func(f fault) bool { return strings.HasPrefix(f.name, "full-disk") })
	}
	s.openEmbedded(t, data)
	s.run(t, seed, faults)
}

// run plays a round for each fault. Then it looks again for every round's writes.
func (s *site) run(t *testing.T, seed uint64, faults []fault) {
	var passed []*round
	for _, f := range faults {
		recovered := false
		t.Run(f.name, func(t *testing.T) {
			r := newRound(t, s, seed, f.name)
			violations := r.play(t, f.harm, derivedLag)
			t.Log(r)
			if recovered = len(r.history.Aftermath.Down) == 0; r.judge(t, seed, violations) {
				passed = append(passed, r)
			}
		})
		require.True(t, recovered, "the site has not recovered from %s, so no more faults are run", f.name)
	}
	t.Run("afterwards", func(t *testing.T) {
		s.forget(t)
		for _, r := range passed {
			r.audit(t, history.Account, history.Profile)
			r.judge(t, seed, r.check())
		}
	})
}

// forget empties every cache, so that what is read next comes from the stores. A process that starts voids all copies.
func (s *site) forget(t *testing.T) {
	if s.stack != nil {
		s.stack.flushRedis(t)
	}
	s.processes[0].stop(t, syscall.SIGTERM)
	s.processes[0].start(t)
	require.Empty(t, s.recover(t).Down)
}

// judge fails the test if there are violations, and then keeps the history beside the logs.
func (r *round) judge(t *testing.T, seed uint64, violations []history.Violation) bool {
	if len(violations) == 0 {
		return true
	}
	var lines strings.Builder
	drafts, _ := json.Marshal(r.history.Drafts)
	fmt.Fprintf(&lines, "%s\n%s\n%v\n", describe(violations, len(violations)), drafts, r.began)
	for _, attempt := range r.history.Attempts {
		fmt.Fprintf(&lines, "%+v\n", attempt)
	}
	for _, read := range slices.Concat(r.history.Reads, r.history.Audit) {
		fmt.Fprintln(&lines, read, read.Posts, read.Values, read.Counts, read.Notices)
	}
	assert.NoError(t, os.WriteFile(r.site.path(r.name+".history"), []byte(lines.String()), 0o600))
	t.Errorf("%d violations. To replay: make chaos SEED=%d ONLY=%s PARTS=%s\n%s",
		len(violations), seed, r.name, cmp.Or(os.Getenv("TIDINGS_TEST_PARTS"), "1"), describe(violations, listed))
	return false
}

func describe(violations []history.Violation, most int) string {
	var lines strings.Builder
	for _, v := range violations[:min(len(violations), most)] {
		fmt.Fprintln(&lines, v)
	}
	return lines.String()
}
