package chaos

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"tidings/bench/chaos/history"
	"tidings/bench/workload"
	"tidings/internal/testrig"
)

const (
	// Arrivals a second. Of each five, three are the script's and two are the crowd's.
	leastRate, fullRate = 4, 40
	longestLoad         = 90 * time.Second
	// A volley of steps is sent at once, so that the fault finds writes half done.
	volley, volleyCallers = 48, 16
	// patience bounds each wait for the site to recover. It is not a measure of speed.
	patience = 3 * time.Minute
)

// round is one fault, with accounts and a history of its own.
type round struct {
	site      *site
	name      string
	word      string // In each of its posts, and in no others.
	random    *rand.Rand
	began     time.Time
	viewers   [accounts + 1]workload.Viewer
	listeners []*listener

	steps []step
	ended []chan struct{}
	taken atomic.Int64

	gaps, needlessGaps, resumed atomic.Int64
	crowd                       workload.Result
	rate                        float64

	mu       sync.Mutex
	history  history.History
	posts    map[int]string // The ids of those that were acknowledged.
	failures map[string]int
}

func seeded(seed uint64, name string) *rand.Rand {
	hash := fnv.New64a()
	hash.Write([]byte(name))
	return rand.New(rand.NewPCG(seed, hash.Sum64()))
}

func newRound(t *testing.T, s *site, seed uint64, name string) *round {
	s.rounds++
	r := &round{
		site: s, name: name, word: fmt.Sprint("round", s.rounds), random: seeded(seed, name), began: time.Now(),
		history: history.History{Accounts: accounts, Grace: s.grace, Drafts: map[int]history.Draft{}},
		posts:   map[int]string{}, failures: map[string]int{},
	}
	r.steps = newScript(r.random, int(fullRate*longestLoad.Seconds()))
	for range r.steps {
		r.ended = append(r.ended, make(chan struct{}))
	}
	for a := 1; a <= accounts; a++ {
		r.viewers[a] = s.signUp(t, fmt.Sprintf("%s_%d", r.word, a))
		cursor := s.insist(t, r.viewers[a].Token, `{ homeFeed { liveCursor } }`, nil).Get("homeFeed.liveCursor").Str
		r.listeners = append(r.listeners, &listener{round: r, viewer: a, cursor: cursor, screen: testrig.Screen{}})
	}
	return r
}

func (r *round) now() time.Duration { return time.Since(r.began) }

func (r *round) record(change func(*history.History)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.history)
}

func (r *round) postID(post int) (id string) {
	r.record(func(*history.History) { id = r.posts[post] })
	return id
}

func (r *round) draft(post int) (draft history.Draft) {
	r.record(func(h *history.History) { draft = h.Drafts[post] })
	return draft
}

// failed counts a request that got no usable answer.
func (r *round) failed(err error) {
	code := "unanswered"
	if problem, ok := errors.AsType[*workload.GraphQLError](err); ok {
		code = problem.Code
	}
	r.record(func(*history.History) { r.failures[code]++ })
}

func (r *round) count(outcome history.Outcome) (n int) {
	r.record(func(h *history.History) {
		for _, a := range h.Attempts {
			if a.Outcome == outcome {
				n++
			}
		}
	})
	return n
}

func (r *round) check() (violations []history.Violation) {
	r.record(func(h *history.History) { violations = history.Check(h) })
	if n := r.needlessGaps.Load(); n > 0 {
		violations = append(violations, history.Violation{Kind: history.Incomplete, Detail: fmt.Sprint(n, " GAP for an account whose stream could be replayed")})
	}
	return violations
}

// play puts the site under load, does the harm and waits for the site to recover. Derived data then has lag
// in which to pass an audit.
func (r *round) play(t *testing.T, harm func(*testing.T, *round), lag time.Duration) []history.Violation {
	ctx, cancel := context.WithCancel(r.site.ctx)
	var listening sync.WaitGroup
	defer listening.Wait()
	defer cancel()
	for _, l := range r.listeners {
		listening.Go(func() { l.run(ctx) })
	}
	r.load(ctx, t, harm)
	finished := time.Now()
	aftermath := r.site.recover(t)
	r.record(func(h *history.History) { h.Aftermath = aftermath })
	sleep(ctx, r.site.grace-time.Since(finished))

	for deadline, wait := time.Now().Add(lag), firstBackOff; ; wait *= 2 {
		r.audit(t, history.Account, history.Profile, history.Home, history.Inbox, history.Search, history.Screen)
		violations := r.check()
		lasting := slices.ContainsFunc(violations, func(v history.Violation) bool {
			return v.Kind != history.Behind && v.Kind != history.Incomplete
		})
		if len(violations) == 0 || lasting || time.Now().After(deadline) {
			return violations
		}
		sleep(ctx, min(wait, time.Until(deadline)))
	}
}

// load returns once every step that has begun has ended, or has been given up.
func (r *round) load(ctx context.Context, t *testing.T, harm func(*testing.T, *round)) {
	steps, giveUp := context.WithCancel(ctx)
	arrivals, stopArrivals := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer giveUp()
	defer stopArrivals()
	impatience := time.AfterFunc(patience, giveUp)
	defer impatience.Stop()
	burst := func(length, callers int, then func()) {
		workload.Burst{Requests: length, Callers: callers}.Run(steps, func(ctx context.Context, _ workload.Arrival) error {
			r.perform(ctx)
			then()
			return nil
		})
	}
	// A slow machine is offered less, since it is the fault that is on trial and not overload.
	opened := time.Now()
	burst(opening, accounts, func() {})
	r.rate = min(max(opening/time.Since(opened).Seconds(), leastRate), fullRate)

	own := workload.Schedule{Rate: r.rate * 3 / 5, Duration: longestLoad, Seed: r.random.Uint64(), InFlight: 48}
	running.Go(func() {
		own.Run(arrivals, func(context.Context, workload.Arrival) error { r.perform(steps); return nil })
	})
	crowd := workload.Schedule{Rate: r.rate * 2 / 5, Duration: longestLoad, Seed: r.random.Uint64(), InFlight: 8}
	running.Go(func() {
		act := r.site.crowd.On(r.site.client)
		r.crowd = crowd.Run(arrivals, func(_ context.Context, a workload.Arrival) error { return act(steps, a) })
	})
	done := make(chan struct{}, volley)
	running.Go(func() { burst(volley, volleyCallers, func() { done <- struct{}{} }) })
	for range 4 + r.random.IntN(volley/2) {
		select {
		case <-done:
		case <-steps.Done():
			t.Fatal("the site does not answer, even before the fault")
		}
	}

	impatience.Stop()
	harm(t, r)
	sleep(ctx, time.Second) // Some steps begin on the site as it comes back.
	stopArrivals()
	impatience.Reset(patience)
	running.Wait()
}

// audit has every account read the whole of some surfaces, in place of any earlier audit.
func (r *round) audit(t *testing.T, surfaces ...history.Surface) {
	reads := make([]history.Read, accounts*len(surfaces))
	r.site.until(t, "the audit is answered", func() error {
		return workload.Burst{Requests: len(reads), Callers: 4}.Run(r.site.ctx, func(ctx context.Context, a workload.Arrival) (err error) {
			if surface, viewer := surfaces[a.N/accounts], a.N%accounts+1; surface == history.Screen {
				reads[a.N] = r.listeners[viewer-1].read()
			} else {
				reads[a.N], err = r.readWhole(ctx, surface, viewer)
			}
			return err
		}).Err()
	})
	r.record(func(h *history.History) { h.Audit = reads })
	require.NotEmpty(t, r.posts, "a round without posts proves nothing")
}

func (r *round) String() string {
	return fmt.Sprintf("%.0f a second; writes: %d acknowledged, %d refused, %d attempts unknown; %d reads; streams: %d resumed, %d GAP; failures: %v; crowd: %v",
		r.rate, r.count(history.Acknowledged), r.count(history.Refused), r.count(history.Unknown), len(r.history.Reads),
		r.resumed.Load(), r.gaps.Load(), r.failures, r.crowd)
}
