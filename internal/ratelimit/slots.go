package ratelimit

import (
	"context"
	"sync"
)

// Slots bounds how many things each caller has open at once.
type Slots struct {
	each int
	mu   sync.Mutex
	used map[string]int
}

// NewSlots returns Slots that give each caller that many.
func NewSlots(each int) *Slots { return &Slots{each: each, used: map[string]int{}} }

// Take reports whether the caller had a free slot, which is then theirs until ctx ends.
func (s *Slots) Take(ctx context.Context, caller string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.used[caller] >= s.each {
		return false
	}
	s.used[caller]++
	context.AfterFunc(ctx, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.used[caller]--; s.used[caller] == 0 {
			delete(s.used, caller)
		}
	})
	return true
}
