package overload_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"tidings/gateway/internal/overload"
)

// A simulation is some workers behind a Limiter, on a clock of its own.
type simulation struct {
	limiter *overload.Limiter
	now     time.Time
	random  *rand.Rand
	service time.Duration            // the mean time of one piece of work
	spread  func(*rand.Rand) float64 // of one piece's time, as a multiple of that
	free    []time.Time              // when each worker will be
	inHand  []piece                  // in the order of their ends
}

type piece struct {
	overload.Work
	end time.Time
}

type outcome struct {
	refused, mostInHand int
	latencies           []time.Duration
}

func (o outcome) p99() time.Duration {
	return slices.Sorted(slices.Values(o.latencies))[len(o.latencies)*99/100]
}

func simulate(workers int, service time.Duration) *simulation {
	s := &simulation{now: time.Unix(1, 0), random: rand.New(rand.NewPCG(1, 2)), service: service, free: make([]time.Time, workers)}
	s.spread = func(random *rand.Rand) float64 { return 0.5 + random.Float64() }
	s.limiter = overload.New(256, 4, func() time.Time { return s.now })
	return s
}

func (s *simulation) pass(d time.Duration) {
	until := s.now.Add(d)
	for ; len(s.inHand) > 0 && !s.inHand[0].end.After(until); s.inHand = s.inHand[1:] {
		s.now = s.inHand[0].end
		s.limiter.End(s.inHand[0].Work)
	}
	s.now = until
}

func (s *simulation) arrive(o *outcome) {
	if !s.limiter.Allow() {
		o.refused++
		return
	}
	worker := slices.Index(s.free, slices.MinFunc(s.free, time.Time.Compare))
	end := s.now.Add(max(s.free[worker].Sub(s.now), 0) + time.Duration(s.spread(s.random)*float64(s.service)))
	at, _ := slices.BinarySearchFunc(s.inHand, end, func(p piece, end time.Time) int { return cmp.Or(p.end.Compare(end), -1) })
	s.free[worker], s.inHand = end, slices.Insert(s.inHand, at, piece{s.limiter.Begin(), end})
	o.latencies, o.mostInHand = append(o.latencies, end.Sub(s.now)), max(o.mostInHand, len(s.inHand))
}

// offer sends a share of capacity for as long as the workers would take over so many pieces.
func (s *simulation) offer(share float64, pieces int) (o outcome) {
	gap := float64(s.service) / float64(len(s.free)) / share
	for range int(share * float64(pieces)) {
		s.pass(time.Duration(s.random.ExpFloat64() * gap))
		s.arrive(&o)
	}
	return o
}

func TestThreeTimesCapacityIsCutToWhatCanBeDonePromptly(t *testing.T) {
	for name, s := range map[string]*simulation{
		"one quick worker": simulate(1, 500*time.Microsecond), "one slow worker": simulate(1, 50*time.Millisecond),
		"a pool": simulate(8, 5*time.Millisecond), "a large pool": simulate(100, 50*time.Millisecond),
	} {
		usual := s.offer(0.7, 10_000)
		assert.Zero(t, usual.refused, name)

		s.offer(3, 10_000)
		over := s.offer(3, 10_000)
		assert.Less(t, over.p99(), 3*usual.p99(), name)
		assert.Greater(t, len(over.latencies), 9500, name)
		assert.Less(t, over.mostInHand, 256, name)

		s.offer(0.7, 10_000)
		assert.Zero(t, s.offer(0.7, 10_000).refused, name)
	}
}

func TestBurstsWithinCapacityDoNotKeepAnOverloadGoing(t *testing.T) {
	s := simulate(1, time.Millisecond)
	s.offer(3, 10_000)
	var bursts outcome
	for round := range 60 {
		if round == 40 {
			bursts = outcome{}
		}
		for range 20 {
			s.arrive(&bursts)
		}
		s.offer(0.6, 200)
	}
	assert.Zero(t, bursts.refused)
}

func TestABurstIsServedWholeWithWhatComesBehindIt(t *testing.T) {
	s := simulate(1, time.Millisecond)
	for range 3 {
		var burst outcome
		for range 1000 {
			s.arrive(&burst)
		}
		assert.Zero(t, burst.refused+s.offer(0.3, 3000).refused)
	}
}

func TestFewerCallersThanTheBacklogAreNeverRefusedHoweverSlowTheWork(t *testing.T) {
	s := simulate(1, time.Second)
	var o outcome
	for range 2000 {
		for len(s.inHand) < 256 && o.refused == 0 {
			s.arrive(&o)
		}
		s.pass(time.Second)
	}
	assert.Zero(t, o.refused)
}

func TestTheLimitFollowsWorkThatBecomesSlowerOrQuicker(t *testing.T) {
	s := simulate(32, 5*time.Millisecond)
	for _, s.service = range []time.Duration{5 * time.Millisecond, 100 * time.Millisecond, 10 * time.Millisecond} {
		s.offer(3, 10_000)
		over := s.offer(3, 10_000)
		assert.Greater(t, len(over.latencies), 9500, s.service)
		assert.Less(t, over.p99(), 3*s.service, s.service)
	}
}

func TestWorkThatNeverEndsStopsPilingUp(t *testing.T) {
	s := simulate(1, time.Hour)
	var o outcome
	for range 10_000 {
		s.pass(10 * time.Millisecond)
		s.arrive(&o)
	}
	assert.Less(t, o.mostInHand, 300+6*4, "four more are tried after 1 s, 2 s, 4 s and so on")
}

func TestWorkIsTakenAgainSoonAfterAStall(t *testing.T) {
	s := simulate(1000, time.Hour)
	var stalled, after outcome
	for stalled.refused < 50 {
		s.pass(time.Millisecond)
		s.arrive(&stalled)
	}
	s.service = time.Millisecond
	s.pass(time.Second)
	for range 100 {
		s.arrive(&after)
		s.pass(2 * time.Millisecond)
	}
	assert.Zero(t, after.refused)
}

func TestSlowWorkThatHasRoomIsNotRefused(t *testing.T) {
	for _, service := range []time.Duration{300 * time.Millisecond, 2 * time.Second} {
		s := simulate(1000, service)
		for _, share := range []float64{0.01, 0.4, 0.1, 0.24, 0.8} {
			assert.Zero(t, s.offer(share, 20_000).refused, "%v at %v", service, share)
		}
		assert.Positive(t, s.offer(3, 10_000).refused, service)
	}
}

func TestSlowWorkThatHasRoomIsNotRefusedFromTheStart(t *testing.T) {
	for _, service := range []time.Duration{300 * time.Millisecond, time.Second, 2 * time.Second} {
		assert.Zero(t, simulate(1000, service).offer(0.4, 30_000).refused, service)
	}
}

func TestALongTailIsNotTakenForAQueue(t *testing.T) {
	for name, spread := range map[string]func(*rand.Rand) float64{
		"exponential":     (*rand.Rand).ExpFloat64,
		"lognormal":       func(random *rand.Rand) float64 { return math.Exp(random.NormFloat64() - 0.5) },
		"a slow tenth":    func(random *rand.Rand) float64 { return [...]float64{7, 1. / 3}[min(random.IntN(10), 1)] },
		"a few very slow": func(random *rand.Rand) float64 { return [...]float64{14.5, 0.29}[min(random.IntN(20), 1)] },
	} {
		for seed := range uint64(4) {
			s := simulate(600, 300*time.Millisecond)
			s.random, s.spread = rand.New(rand.NewPCG(seed, 2)), spread
			s.offer(0.02, 30_000)
			assert.Zero(t, s.offer(0.6, 20_000).refused, "%s, seed %d", name, seed)
			assert.Positive(t, s.offer(3, 20_000).refused, "%s, seed %d", name, seed)
		}
	}
}

func TestAStallDoesNotHideTheOverloadThatFollowsIt(t *testing.T) {
	for name, c := range map[string]struct {
		before, stalled int
		apart, worst    time.Duration
	}{
		"one piece":       {2000, 1, 0, time.Second},
		"many":            {2000, 30, 0, 3 * time.Second},
		"a long stall":    {2000, 120, time.Second / 2, 3 * time.Second},
		"the first piece": {0, 1, 0, 3 * time.Second},
	} {
		s := simulate(32, 20*time.Millisecond)
		s.offer(0.5, c.before)
		s.service = 10 * time.Second
		for range c.stalled {
			s.arrive(new(outcome))
			s.pass(c.apart)
		}
		s.pass(15 * time.Second)
		s.service = 20 * time.Millisecond

		assert.Less(t, slices.Max(s.offer(3, 40_000).latencies), c.worst, name)
	}
}

func TestWorkThatHasBecomeSlowButHasRoomIsRefusedOnlyUntilThatIsKnown(t *testing.T) {
	s := simulate(1000, 30*time.Millisecond)
	s.offer(0.04, 20_000)
	s.service *= 10
	s.offer(0.4, 60_000)

	assert.Zero(t, s.offer(0.4, 30_000).refused)
}
