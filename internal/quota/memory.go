package quota

import (
	"context"
	"maps"
	"sync"
	"time"
)

// Memory is the Ledger of one process. It forgets closed windows.
type Memory struct {
	now func() time.Time

	mu      sync.Mutex
	windows map[string]window
	pruneAt int // The number of windows at which to look for closed ones.
}

type window struct {
	length time.Duration
	closes time.Time
	spent  int
}

// NewMemory returns an empty Memory.
func NewMemory(now func() time.Time) *Memory { return &Memory{now: now, windows: map[string]window{}} }

// Spend implements Ledger.
func (m *Memory) Spend(_ context.Context, account string, policy Policy, points int) (Balance, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	now, w := m.now(), m.windows[account]
	if w.length != policy.Window || !now.Before(w.closes) {
		w = window{length: policy.Window, closes: now.Add(policy.Window)}
	}
	if len(m.windows) > m.pruneAt {
		maps.DeleteFunc(m.windows, func(_ string, w window) bool { return !now.Before(w.closes) })
		m.pruneAt = 2 * len(m.windows)
	}
	granted := points <= policy.Points-w.spent
	if granted {
		w.spent += points
		m.windows[account] = w
	}
	return Balance{Granted: granted, Remaining: max(0, policy.Points-w.spent), Reset: w.closes.Sub(now)}, nil
}
