// Package overload owns the judgement of when there is more work than can be done, and of how much to
// take meanwhile. It is not told the capacity of anything. The usual adaptive limiters are always at
// work, and so refuse bursts, and ordinary traffic on a busy machine. This one has no limit at all
// until a backlog has stood for a while.
package overload

import (
	"sync"
	"time"
)

const (
	// standing is how long a backlog must last, without shrinking, to be more than a burst.
	standing = 250 * time.Millisecond
	// calm is how long nothing must be refused for an overload to be over.
	calm = time.Second
	// flood is how many backlogs are an overload whatever their age. After a stall, the usual pace would excuse any number.
	flood = 16
)

// A Limiter watches one place where work waits.
type Limiter struct {
	backlog, floor int
	now            func() time.Time

	mu      sync.Mutex
	inHand  int
	ages    time.Duration // of all that is in hand, at the moment aged
	aged    time.Time
	usual   pace      // of the work that began with little in hand
	proven  int       // how much an episode has shown that the workers can have in hand; 0 once there is far less
	since   time.Time // when the backlog formed; zero if there is none
	peak    int       // of inHand, since then
	episode *episode  // nil but in an overload
}

// New returns a Limiter that starts to refuse when so much work stands in hand, and always has room for floor more.
func New(backlog, floor int, now func() time.Time) *Limiter {
	return &Limiter{backlog: backlog, floor: floor, now: now}
}

// Allow reports whether to take on new work.
func (l *Limiter) Allow() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch e := l.episode; {
	case e == nil:
		if l.inHand >= max(l.backlog, l.proven+l.proven/2) && l.queueing() {
			l.episode = newEpisode(l.floor, l.backlog, max(calm, 2*time.Duration(l.usual.mean)), l.now())
		}
	case e.inHand < int(e.limit):
		if l.now().Sub(e.lastRefusal) >= calm {
			l.episode, l.proven = nil, int(e.limit)
		}
	case l.now().Sub(e.lastEnd) >= e.patience: // What it has taken is stuck, and new work might not be.
		l.episode = newEpisode(l.floor, l.backlog, 2*e.patience, l.now())
	default:
		e.refused++
		e.lastRefusal = l.now()
		return false
	}
	return true
}

// queueing reports that the backlog has stood, and that its work is older than it would be
// without a queue. Slow work that has room keeps much in hand too, and is no overload.
func (l *Limiter) queueing() bool {
	stood := l.inHand >= l.peak-l.peak/10 && l.age().Sub(l.since) >= standing
	return stood && (l.inHand >= flood*l.backlog || l.ages/time.Duration(l.inHand) >= l.usual.queuedAge())
}

// age brings ages up to now, which it returns.
func (l *Limiter) age() time.Time {
	now := l.now()
	l.ages, l.aged = l.ages+time.Duration(l.inHand)*now.Sub(l.aged), now
	return now
}

// Work is one piece that is in hand.
type Work struct {
	episode *episode
	began   time.Time
	early   bool // There was little in hand before it.
}

// Begin counts work until End. It may come some time after Allow, and never refuses.
func (l *Limiter) Begin() Work {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := l.age()
	if l.inHand++; l.inHand >= l.backlog && l.since.IsZero() {
		l.since, l.peak = now, 0
	}
	if l.peak = max(l.peak, l.inHand); l.episode != nil {
		l.episode.inHand++
	}
	return Work{l.episode, now, l.inHand <= l.backlog/8}
}

// End reports whether the work was in a backlog that has since proved to be an overload.
func (l *Limiter) End(w Work) (overtaken bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := l.age()
	l.ages -= now.Sub(w.began)
	if l.inHand--; l.inHand < l.backlog-l.backlog/10 {
		l.since = time.Time{}
	}
	if l.inHand <= l.backlog/2 {
		l.proven = 0
	}
	if w.early {
		l.usual.add(now.Sub(w.began))
	}
	if w.episode != nil {
		w.episode.end(w.began, now)
	}
	return w.episode == nil && l.episode != nil
}
