package overload

import "time"

const (
	// paceWork is about how many pieces a pace is taken from: enough to have met some of a slow tenth.
	paceWork = 128
	// outlier is how many mean times a piece can count for, so that one that timed out does not hide the next queue.
	outlier = 32
)

// A pace is how long the latest work has taken.
type pace struct {
	pieces       int
	mean, square float64 // of its times, in nanoseconds
}

func (p *pace) add(took time.Duration) {
	t := float64(took)
	if p.pieces > 0 {
		t = min(t, outlier*max(p.mean, float64(time.Millisecond)))
	}
	p.pieces = min(p.pieces+1, paceWork)
	n := float64(p.pieces)
	p.mean, p.square = p.mean+(t-p.mean)/n, p.square+(t*t-p.square)/n
}

// queuedAge is twice the mean age of the work in hand when none of it queues. If all took alike, that would be
// the mean time. Slow pieces stay in hand longer, and so weigh more.
func (p *pace) queuedAge() time.Duration {
	return time.Duration(p.square / max(p.mean, 1))
}
