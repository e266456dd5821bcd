// Package batch owns the sharing of one write among callers that arrive together. Nobody waits for
// company: a batch is whatever gathered while the one before it was being written.
package batch

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
)

// full is the size at which a batch takes no more.
const full = 1000

// Writer writes one batch of items at a time, and gathers the next meanwhile.
type Writer[T any] struct {
	write func(context.Context, []T) error

	writing chan struct{} // Holds a token during a write.
	mu      sync.Mutex
	open    *batch[T]
}

type batch[T any] struct {
	items []T
	done  chan struct{}
	err   error
}

// New returns a Writer. write is given the values of the context of a batch's first caller.
func New[T any](write func(context.Context, []T) error) *Writer[T] {
	return &Writer[T]{write: write, writing: make(chan struct{}, 1)}
}

// Add returns the outcome of the batch that the items join. If ctx ends first, they may be written all the same.
func (w *Writer[T]) Add(ctx context.Context, items ...T) error {
	w.mu.Lock()
	if w.open == nil || len(w.open.items) >= full {
		w.open = &batch[T]{done: make(chan struct{})}
		go w.flush(context.WithoutCancel(ctx), w.open)
	}
	joined := w.open
	joined.items = append(joined.items, items...)
	w.mu.Unlock()
	select {
	case <-joined.done:
		return joined.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (w *Writer[T]) flush(ctx context.Context, next *batch[T]) {
	w.writing <- struct{}{}
	defer func() { <-w.writing }()
	w.mu.Lock()
	if w.open == next {
		w.open = nil
	}
	w.mu.Unlock()
	defer close(next.done)
	defer func() {
		if cause := recover(); cause != nil {
			next.err = fmt.Errorf("panic in a batch: %v\n%s", cause, debug.Stack())
		}
	}()
	next.err = w.write(ctx, next.items)
}
