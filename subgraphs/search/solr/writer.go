package solr

import (
	"context"
	"encoding/json"
	"sync"
)

// writer sends one request at a time. Puts that arrive meanwhile share the next.
type writer struct {
	send    func(context.Context, []json.RawMessage) error
	sending chan struct{} // Full while a request is out.

	mu   sync.Mutex
	next *batch
}

type batch struct {
	documents []json.RawMessage
	done      chan struct{}
	err       error
}

func newWriter(send func(context.Context, []json.RawMessage) error) *writer {
	return &writer{send: send, sending: make(chan struct{}, 1)}
}

func (w *writer) put(ctx context.Context, documents []json.RawMessage) error {
	if len(documents) == 0 {
		return nil
	}
	w.mu.Lock()
	if w.next == nil {
		w.next = &batch{done: make(chan struct{})}
		go w.flush(context.WithoutCancel(ctx)) // Others may join, so this caller cannot call it off.
	}
	b := w.next
	b.documents = append(b.documents, documents...)
	w.mu.Unlock()
	select {
	case <-b.done:
		return b.err
	case <-ctx.Done():
		return down(ctx.Err())
	}
}

func (w *writer) flush(ctx context.Context) {
	w.sending <- struct{}{}
	defer func() { <-w.sending }()
	w.mu.Lock()
	b := w.next
	w.next = nil
	w.mu.Unlock()
	b.err = w.send(ctx, b.documents)
	close(b.done)
}
