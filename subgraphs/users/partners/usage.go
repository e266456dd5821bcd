package partners

import (
	"context"
	"maps"
	"sync"
	"time"

	"tidings/internal/id"
)

const (
	flushInterval = 5 * time.Second
	flushTimeout  = 10 * time.Second
	usageDays     = 400
)

func day(t time.Time) string { return t.UTC().Format(time.DateOnly) }

func (s *Service) daysAgo(n int) string { return day(s.deps.Now().UTC().AddDate(0, 0, -n)) }

// Usage returns the usage of the last days, with today. Other processes' can be a flush behind.
func (s *Service) Usage(ctx context.Context, days int) ([]Usage, error) {
	if err := s.flush(ctx); err != nil {
		return nil, err
	}
	return s.deps.Usage.Usage(ctx, s.daysAgo(min(days-1, usageDays)))
}

// Sweep forgets old usage.
func (s *Service) Sweep(ctx context.Context) error {
	return s.deps.Usage.DeleteUsage(ctx, s.daysAgo(usageDays))
}

// KeepUsage saves this process's usage at intervals, and once more when ctx ends.
func (s *Service) KeepUsage(ctx context.Context) {
	for last := false; !last; {
		select {
		case <-time.After(flushInterval):
		case <-ctx.Done():
			last = true
		}
		patience, cancel := context.WithTimeout(context.WithoutCancel(ctx), flushTimeout)
		if err := s.flush(patience); err != nil {
			s.deps.Log.WarnContext(ctx, "cannot save partners' usage", "error", err)
		}
		cancel()
	}
}

func (s *Service) flush(ctx context.Context) error {
	unsaved := s.meter.unsaved()
	if len(unsaved) == 0 {
		return nil
	}
	if err := s.deps.Usage.SaveUsage(ctx, s.meter.writer, unsaved); err != nil {
		return err
	}
	s.meter.saved(unsaved, s.daysAgo(1))
	return nil
}

// meter has one process's running totals. Saving those, and not what has been added to them, counts
// nothing twice when a save's outcome is unknown and it is made again.
type meter struct {
	writer string

	mu     sync.Mutex
	totals map[line]tally
}

type line struct {
	day, operation string
	partner        id.ID
}

func (u Usage) line() line { return line{u.Day, u.Operation, u.Partner} }

type tally struct {
	Usage
	saved bool
}

func newMeter(writer string) *meter { return &meter{writer: writer, totals: map[line]tally{}} }

func (m *meter) add(u Usage) {
	m.mu.Lock()
	defer m.mu.Unlock()
	before := m.totals[u.line()]
	u.Requests, u.Cost, u.Refused = u.Requests+before.Requests, u.Cost+before.Cost, u.Refused+before.Refused
	m.totals[u.line()] = tally{Usage: u}
}

func (m *meter) unsaved() (usage []Usage) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, total := range m.totals {
		if !total.saved {
			usage = append(usage, total.Usage)
		}
	}
	return usage
}

// saved marks the totals that have not moved since, and drops the saved ones of days before a given one.
func (m *meter) saved(usage []Usage, keepFrom string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, u := range usage {
		if m.totals[u.line()].Usage == u {
			m.totals[u.line()] = tally{u, true}
		}
	}
	maps.DeleteFunc(m.totals, func(l line, total tally) bool { return total.saved && l.day < keepFrom })
}
