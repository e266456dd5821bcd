// Package ratelimit owns how often one caller may ask something of this process.
package ratelimit

import (
	"time"

	"github.com/maypok86/otter/v2"
	"golang.org/x/time/rate"
)

const maxCallers = 200_000

// Limiter gives each caller a minute's allowance, which refills evenly.
type Limiter struct {
	perMinute int
	now       func() time.Time
	buckets   *otter.Cache[string, *rate.Limiter]
}

// New returns a Limiter.
func New(perMinute int, now func() time.Time) *Limiter {
	return &Limiter{perMinute: perMinute, now: now, buckets: otter.Must(&otter.Options[string, *rate.Limiter]{
		MaximumSize: maxCallers,
		// A bucket that has been left for a minute is full, and so the same as a new one.
		ExpiryCalculator: otter.ExpiryAccessing[string, *rate.Limiter](time.Minute),
	})}
}

// Take spends one of the caller's allowance and returns 0, or returns how long until there is one.
func (l *Limiter) Take(caller string) time.Duration {
	bucket, _ := l.buckets.ComputeIfAbsent(caller, func() (*rate.Limiter, bool) {
		return rate.NewLimiter(rate.Limit(l.perMinute)/60, l.perMinute), false
	})
	if bucket.AllowN(l.now(), 1) {
		return 0
	}
	return time.Minute / time.Duration(l.perMinute)
}
