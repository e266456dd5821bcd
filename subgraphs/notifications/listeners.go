package notifications

import (
	"context"
	"crypto/rand"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"tidings/internal/bus"
	"tidings/internal/id"
)

const (
	// leaseTime is how long the streams of a killed process still count as open.
	leaseTime    = 30 * time.Second
	leaseRenewal = 10 * time.Second
)

// Lease vouches for all the login sessions that are listening on one process.
type Lease struct {
	ID    string
	Until time.Time
}

// ListenerStore is the part of a Store that knows which login sessions have a stream open.
type ListenerStore interface {
	// Renew makes or extends a lease, and changes the sessions that it covers.
	Renew(ctx context.Context, lease Lease, came, left []id.ID) error
	// Listening returns those of the sessions that a lease covers beyond now.
	Listening(ctx context.Context, sessions []id.ID, now time.Time) ([]id.ID, error)
	// DropLeases forgets those that ended before a time.
	DropLeases(ctx context.Context, before time.Time) error
}

// Listening tells which of the login sessions have a notification stream open, on any process.
func (s *Service) Listening(ctx context.Context, sessions []id.ID) (map[id.ID]bool, error) {
	listening, err := s.deps.Store.Listening(ctx, sessions, s.deps.Now())
	return id.Set(listening), err
}

// listeners keeps this process's lease for as long as it has streams. An idle stream costs no write.
type listeners struct {
	store ListenerStore
	now   func() time.Time
	log   *slog.Logger

	mu      sync.Mutex
	streams map[id.ID]int  // By login session.
	moved   map[id.ID]bool // Sessions that have come or left since the last renewal.
	bell    bus.Bell       // Nil while no lease is kept.
}

// add counts a stream until ctx ends.
func (l *listeners) add(ctx context.Context, session id.ID) {
	l.count(session, 1)
	context.AfterFunc(ctx, func() { l.count(session, -1) })
}

func (l *listeners) count(session id.ID, by int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.bell == nil {
		l.streams, l.moved, l.bell = map[id.ID]int{}, map[id.ID]bool{}, bus.NewBell()
		go l.keep(l.bell)
	}
	if l.streams[session] += by; l.streams[session] == 0 {
		delete(l.streams, session)
	}
	l.moved[session] = true
	l.bell.Ring()
}

// keep renews the lease until the last stream has gone. One that has failed or run out may have been
// dropped, so it is left to lapse and another is taken.
func (l *listeners) keep(bell bus.Bell) {
	var lease Lease
	for last, wait := false, leaseRenewal; !last; {
		select {
		case <-bell:
		case <-time.After(wait):
		}
		now := l.now()
		fresh := !now.Before(lease.Until)
		if fresh {
			lease.ID = rand.Text()
		}
		var came, left []id.ID
		came, left, last = l.take(fresh)
		lease.Until, wait = now.Add(leaseTime), leaseRenewal
		if err := l.store.Renew(context.Background(), lease, came, left); err != nil && !last {
			l.log.Warn("cannot record which devices are listening", "error", err)
			lease, wait = Lease{}, time.Second
		}
	}
}

// take returns what a lease has yet to be told, and whether that is the end of it.
func (l *listeners) take(fresh bool) (came, left []id.ID, last bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if fresh {
		came = slices.Collect(maps.Keys(l.streams))
		clear(l.moved)
	}
	for session := range l.moved {
		if l.streams[session] > 0 {
			came = append(came, session)
		} else {
			left = append(left, session)
		}
	}
	clear(l.moved)
	if len(l.streams) == 0 {
		l.bell = nil
	}
	return came, left, l.bell == nil
}
