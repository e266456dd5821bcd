package transport

import (
	"context"
	"errors"
	"net/http"
	"sync"

	"tidings/gateway/execute"
	"tidings/gateway/internal/wire"
)

// serveEvents speaks graphql-sse, with one connection for each operation. A
// stream that ends without "complete" is one that the client opens again.
func (s *Server) serveEvents(ctx context.Context, w http.ResponseWriter, produce func(context.Context, func(execute.Event) error) error) *Refusal {
	if refusal := s.hold(ctx); refusal != nil {
		return refusal
	}
	if refusal := s.startStream(); refusal != nil {
		return refusal
	}
	defer s.streams.Done()
	ctx, cancel := context.WithCancel(s.config.Sustain(ctx))
	defer context.AfterFunc(s.closing, cancel)()

	stream := &eventStream{w: paced{w, s.config.Timing.Write}, cancel: cancel}
	defer stream.end()
	write := func(message []byte) error { return stream.write(ctx, message) }
	next := func(event execute.Event) error { return s.send("event: next\ndata: ", event, "\n\n", write) }
	keepAlive := func() { _ = write([]byte(":\n\n")) }

	w.Header().Set("Content-Type", mediaEvents+"; charset=utf-8")
	w.Header().Set("X-Accel-Buffering", "no")
	keepAlive() // flushes the headers
	every(ctx, s.config.Timing.KeepAlive, keepAlive)

	err := produce(ctx, next)
	shown, failed := errors.AsType[wire.Errors](err)
	if failed {
		_ = next(func(dst []byte) []byte { return append(dst, shown.Response()...) })
	}
	if err == nil || failed && !errors.Is(err, execute.ErrBroken) {
		_ = write([]byte("event: complete\ndata:\n\n"))
	}
	return nil
}

// eventStream keeps events and keep-alive comments from interleaving.
type eventStream struct {
	mu     sync.Mutex
	w      paced
	cancel context.CancelFunc
}

// write ends the stream if the client does not take the message in time.
func (e *eventStream) write(ctx context.Context, message []byte) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	_, err := e.w.Write(message)
	if err == nil {
		err = e.w.FlushError()
	}
	if err != nil {
		e.cancel()
	}
	return err
}

// end waits for a write in progress, as none may outlive the handler.
func (e *eventStream) end() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.cancel()
}
