package testrig

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/stretchr/testify/require"

	"tidings/internal/events"
	"tidings/internal/id"
)

// tap watches what a site sends to its real queue, so that a test can delay or repeat it.
type tap struct {
	mu         sync.Mutex
	queue      events.Queue
	sent, held []events.Message
	holding    string
}

type tapped struct {
	events.Queue
	tap *tap
}

func (t *tap) wrap(queue events.Queue) events.Queue {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.queue = queue
	return tapped{queue, t}
}

func (q tapped) Send(ctx context.Context, messages []events.Message) error {
	var passed []events.Message
	q.tap.mu.Lock()
	for _, message := range messages {
		if message.Consumer == q.tap.holding {
			q.tap.held = append(q.tap.held, message)
		} else {
			passed = append(passed, message)
		}
	}
	q.tap.sent = append(q.tap.sent, passed...)
	q.tap.mu.Unlock()
	return q.Queue.Send(ctx, passed)
}

// Hold keeps back a consumer's events, as if its workers were stuck. release sends them on, the latest
// first, and returns how many there were.
func (s *Site) Hold(consumer string) (release func() int) {
	s.tap.mu.Lock()
	defer s.tap.mu.Unlock()
	s.tap.holding = consumer
	return func() int {
		s.tap.mu.Lock()
		defer s.tap.mu.Unlock()
		held := s.tap.held
		s.tap.holding, s.tap.held = "", nil
		slices.Reverse(held)
		require.NoError(s.t, s.tap.queue.Send(context.Background(), held))
		return len(held)
	}
}

// Backdate makes a write, and gives a consumer its events as if it had begun at an earlier time and been slow to commit.
func (s *Site) Backdate(consumer string, began time.Time, write func()) {
	release, ids := s.Hold(consumer), id.NewSource(func() time.Time { return began })
	defer release()
	write()
	s.Settle()
	s.tap.mu.Lock()
	defer s.tap.mu.Unlock()
	for i := range s.tap.held {
		s.tap.held[i].Event.ID = ids.New(id.Event)
	}
}

// Repeat delivers again up to n of all the events so far, in random order.
func (s *Site) Repeat(random *rand.Rand, n int) {
	s.t.Helper()
	s.tap.mu.Lock()
	defer s.tap.mu.Unlock()
	// The caller's sequence must not depend on how many there are.
	again := slices.Clone(s.tap.sent)
	rand.New(rand.NewPCG(random.Uint64(), 0)).Shuffle(len(again), func(i, j int) { again[i], again[j] = again[j], again[i] })
	require.NoError(s.t, s.tap.queue.Send(context.Background(), again[:min(n, len(again))]))
}
