package search

import (
	"context"
	"sync"
	"time"

	"tidings/internal/page"
)

const (
	// contenders leaves room for those that a viewer is not shown.
	contenders = 2 * page.MaxSize
	// chartLifetime is how long a process answers from one count.
	chartLifetime = 5 * time.Second
)

// chart is the latest count of the subjects that have one prefix.
type chart struct {
	mu      sync.Mutex
	counted time.Time
	tallies []Tally
}

// leaders returns up to contenders subjects that start with the prefix, by their uses since a time, if any.
// Callers share one count, which is kept. So there must be few prefixes, each with one kind of time.
func (s *Service) leaders(ctx context.Context, prefix string, since time.Time) ([]Tally, error) {
	asked := s.deps.Now()
	kept, _ := s.charts.LoadOrStore(prefix, new(chart))
	c := kept.(*chart)
	c.mu.Lock()
	defer c.mu.Unlock()
	if asked.Sub(c.counted) < chartLifetime {
		return c.tallies, nil
	}
	tallies, err := s.deps.Index.Tally(ctx, TallyQuery{Prefix: prefix, Since: since, Limit: contenders})
	if err == nil {
		c.counted, c.tallies = s.deps.Now(), tallies
	}
	return tallies, err
}
