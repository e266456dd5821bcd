package mongo

import (
	"context"
	"sync"
)

// fullBatch is the size at which a batch takes no more.
const fullBatch = 1000

// batcher writes one batch of changes at a time, and gathers the next meanwhile. So the log's head
// is written once for all the appenders of a process.
type batcher struct {
	write func(context.Context, []change) error

	writing sync.Mutex
	mu      sync.Mutex
	open    *batch
}

type batch struct {
	changes []change
	done    chan struct{}
	err     error
}

// add returns once the changes are written. If ctx ends first, they may be written all the same.
func (b *batcher) add(ctx context.Context, changes []change) error {
	b.mu.Lock()
	if b.open == nil || len(b.open.changes) >= fullBatch {
		b.open = &batch{done: make(chan struct{})}
		go b.flush(context.WithoutCancel(ctx), b.open)
	}
	joined := b.open
	joined.changes = append(joined.changes, changes...)
	b.mu.Unlock()
	select {
	case <-joined.done:
		return joined.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (b *batcher) flush(ctx context.Context, next *batch) {
	b.writing.Lock()
	defer b.writing.Unlock()
	b.mu.Lock()
	if b.open == next {
		b.open = nil
	}
	b.mu.Unlock()
	next.err = b.write(ctx, next.changes)
	close(next.done)
}
