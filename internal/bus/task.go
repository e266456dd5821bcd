package bus

import (
	"sync"
	"time"
)

// Past so many goroutines, a crew waits before it adds one. Tasks that block together are most often
// waiting for one load, and each would hold a stack and buffers meanwhile.
const (
	eagerWorkers = 32
	hiringPause  = 200 * time.Microsecond
)

// Task is a watcher that has no goroutine while it waits, since a stack is most of what an idle stream
// would cost. Its function runs once after any number of rings, and never twice at a time.
type Task struct {
	crew *crew
	run  func()

	rung, running bool
	next          *Task // In the crew's queue.
}

// NewTask returns a Task that waits behind no other, unlike those of one Bus.
func NewTask(run func()) *Task { return &Task{crew: new(crew), run: run} }

// Ring has the function run, or run again if it has already begun.
func (t *Task) Ring() {
	t.crew.mu.Lock()
	defer t.crew.mu.Unlock()
	if !t.rung && !t.running {
		t.crew.enqueue(t)
	}
	t.rung = true
}

// A crew runs tasks in the order in which they were rung. While any is queued it keeps one spare goroutine
// runnable, which starts when a core is free. So a task that blocks holds up no other, and yet a signal to
// ten thousand is served by a few warm stacks, among which requests still get their turn.
type crew struct {
	mu          sync.Mutex
	first, last *Task
	workers     int
	spare       bool
}

func (c *crew) enqueue(t *Task) {
	if c.first == nil {
		c.first = t
	} else {
		c.last.next = t
	}
	c.last = t
	c.hire()
}

func (c *crew) hire() {
	if c.first == nil || c.spare {
		return
	}
	c.spare = true
	if c.workers++; c.workers <= eagerWorkers {
		go c.work()
	} else {
		time.AfterFunc(hiringPause, c.work)
	}
}

func (c *crew) work() {
	c.mu.Lock()
	for c.spare = false; c.first != nil; {
		t := c.first
		c.first, t.next, t.rung, t.running = t.next, nil, false, true
		c.hire()
		c.mu.Unlock()
		t.run()
		c.mu.Lock()
		if t.running = false; t.rung {
			c.enqueue(t)
		}
	}
	c.last = nil
	c.workers--
	c.mu.Unlock()
}
