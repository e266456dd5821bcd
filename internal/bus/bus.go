// Package bus owns wake-up signals between parts of the system. A signal carries no data: it says
// that a topic may have changed, and whoever wakes reads the truth from a store. So signals can be
// merged or repeated freely, and a bus that may have missed some just wakes everyone.
package bus

import (
	"context"
	"sync"
)

// Bus carries signals.
type Bus interface {
	// Signal wakes the watchers of the topics. It never waits for them.
	Signal(ctx context.Context, topics ...string) error
	// Watch rings the bell on each signal of any of the topics, until stop is called.
	Watch(bell Ringer, topics ...string) (stop func())
	// Task returns a Ringer that calls run.
	Task(run func()) *Task
}

// Ringer is what a signal wakes: a Bell or a Task. Ring never waits.
type Ringer interface{ Ring() }

// Bell is a channel that holds at most one wake-up.
type Bell chan struct{}

// NewBell returns a silent Bell.
func NewBell() Bell { return make(Bell, 1) }

// Ring leaves a wake-up in the bell, unless one is waiting there.
func (b Bell) Ring() {
	select {
	case b <- struct{}{}:
	default:
	}
}

// Local is the Bus of a single process.
type Local struct {
	mu     sync.RWMutex
	topics map[string]map[*Ringer]struct{}
	crew   crew
}

// NewLocal returns a Local that nobody watches yet.
func NewLocal() *Local { return &Local{topics: map[string]map[*Ringer]struct{}{}} }

// Signal implements Bus.
func (l *Local) Signal(_ context.Context, topics ...string) error {
	l.mu.RLock()
	defer l.mu.RUnlock()
	for _, topic := range topics {
		for bell := range l.topics[topic] {
			(*bell).Ring()
		}
	}
	return nil
}

// Watch implements Bus. Watches are independent, even when they share a bell.
func (l *Local) Watch(bell Ringer, topics ...string) (stop func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, topic := range topics {
		if l.topics[topic] == nil {
			l.topics[topic] = map[*Ringer]struct{}{}
		}
		l.topics[topic][&bell] = struct{}{}
	}
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		for _, topic := range topics {
			delete(l.topics[topic], &bell)
			if len(l.topics[topic]) == 0 {
				delete(l.topics, topic)
			}
		}
	}
}

// Task implements Bus.
func (l *Local) Task(run func()) *Task { return &Task{crew: &l.crew, run: run} }

// WakeAll rings every watcher's bell, for a bus that may have missed signals.
func (l *Local) WakeAll() {
	l.mu.RLock()
	defer l.mu.RUnlock()
	for _, bells := range l.topics {
		for bell := range bells {
			(*bell).Ring()
		}
	}
}
