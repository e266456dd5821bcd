// Package workload owns the load that benchmarks and fault runs put on a site: when requests arrive, what
// they ask, whether their answers are right, and what they cost the processes that serve them.
package workload

import (
	"cmp"
	"context"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"
)

const defaultInFlight = 256

// Arrival is one request's turn.
type Arrival struct {
	// N counts from 0.
	N int
	// Random depends on the seed and N alone, so a run asks the same however it is answered.
	Random *rand.Rand
	// Due is when its latency counts from.
	Due time.Time
}

func arrival(seed uint64, n int, due time.Time) Arrival {
	return Arrival{n, rand.New(rand.NewPCG(seed, uint64(n))), due}
}

// Action makes an arrival's request. It returns nil for a right answer, and a *Refusal for a refusal.
type Action func(context.Context, Arrival) error

// Schedule is an open loop: arrivals come at random (a Poisson process), however slow the answers are.
type Schedule struct {
	// Rate is the mean number of arrivals a second.
	Rate     float64
	Duration time.Duration
	Seed     uint64
	// InFlight is how many may await an answer, 256 by default. An arrival beyond that is dropped.
	InFlight int
}

// Run ends when every arrival of the duration has been answered, or sooner with ctx. Latency counts from
// when an arrival was due, so a stall of the generator or of the server hides nothing.
func (s Schedule) Run(ctx context.Context, act Action) Result {
	var (
		results tally
		running sync.WaitGroup
		slots   = make(chan struct{}, cmp.Or(s.InFlight, defaultInFlight))
		gaps    = rand.New(rand.NewPCG(^s.Seed, 0))
		start   = time.Now()
		offset  float64
	)
	for n := 0; ; n++ {
		if offset += gaps.ExpFloat64() / s.Rate; offset >= s.Duration.Seconds() {
			break
		}
		due := start.Add(time.Duration(offset * float64(time.Second)))
		if !reach(ctx, due) {
			break
		}
		select {
		case slots <- struct{}{}:
			running.Go(func() {
				err := act(ctx, arrival(s.Seed, n, due))
				results.add(time.Since(due), err)
				<-slots
			})
		default:
			results.drop()
		}
	}
	running.Wait()
	return results.end(time.Since(start))
}

func reach(ctx context.Context, due time.Time) bool {
	if wait := time.Until(due); wait > 0 {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}

// Burst is a closed loop, for finding capacity: each caller asks again as soon as it has been answered.
type Burst struct {
	Requests, Callers int
	Seed              uint64
}

// Run ends when all the requests have been answered, or sooner with ctx.
func (b Burst) Run(ctx context.Context, act Action) Result {
	var (
		results tally
		running sync.WaitGroup
		taken   atomic.Int64
		start   = time.Now()
	)
	for range max(b.Callers, 1) {
		running.Go(func() {
			for n := int(taken.Add(1)); n <= b.Requests && ctx.Err() == nil; n = int(taken.Add(1)) {
				sent := time.Now()
				err := act(ctx, arrival(b.Seed, n-1, sent))
				results.add(time.Since(sent), err)
			}
		})
	}
	running.Wait()
	return results.end(time.Since(start))
}
