package workload

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"
)

const keptErrors = 5

// Result is how a run's arrivals ended.
type Result struct {
	// Offered is the sum of the other four.
	Offered, Answered, Refused, Failed, Dropped int
	Elapsed                                     time.Duration
	// Answers and Refusals are the latencies of those that were answered, and refused.
	Answers, Refusals Latencies
	// Errors are the first few failures.
	Errors []error
}

// Throughput returns the right answers a second.
func (r Result) Throughput() float64 { return float64(r.Answered) / r.Elapsed.Seconds() }

// Err is nil only if there were arrivals, and each got a right answer.
func (r Result) Err() error {
	if r.Answered > 0 && r.Answered == r.Offered {
		return nil
	}
	return errors.Join(append([]error{errors.New(r.String())}, r.Errors...)...)
}

func (r Result) String() string {
	return fmt.Sprintf("%d offered: %d answered (%.0f a second, p50 %v, p99 %v), %d refused, %d failed, %d dropped",
		r.Offered, r.Answered, r.Throughput(), r.Answers.Percentile(50).Round(time.Microsecond),
		r.Answers.Percentile(99).Round(time.Microsecond), r.Refused, r.Failed, r.Dropped)
}

// Latencies are in rising order.
type Latencies []time.Duration

// Percentile returns the least latency that p in 100 do not exceed, or 0 if there are none.
func (l Latencies) Percentile(p float64) time.Duration {
	if len(l) == 0 {
		return 0
	}
	return l[max(int(math.Ceil(p*float64(len(l))/100)), 1)-1]
}

// tally gathers a Result from many goroutines.
type tally struct {
	mu     sync.Mutex
	result Result
}

func (t *tally) add(latency time.Duration, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	r := &t.result
	if _, refused := errors.AsType[*Refusal](err); refused {
		r.Refusals = append(r.Refusals, latency)
	} else if err == nil {
		r.Answers = append(r.Answers, latency)
	} else if r.Failed++; r.Failed <= keptErrors {
		r.Errors = append(r.Errors, err)
	}
}

func (t *tally) drop() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.result.Dropped++
}

func (t *tally) end(elapsed time.Duration) Result {
	r := t.result
	slices.Sort(r.Answers)
	slices.Sort(r.Refusals)
	r.Answered, r.Refused, r.Elapsed = len(r.Answers), len(r.Refusals), elapsed
	r.Offered = r.Answered + r.Refused + r.Failed + r.Dropped
	return r
}
