package transport

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"
	"unicode"

	"tidings/gateway/execute"
	"tidings/gateway/internal/wire"
)

// A client is told to wait from minRetry to three times that before it opens a stream again.
const minRetry = time.Second

// An emitter sends one payload, with its cursor if it has one.
type emitter = func(event execute.Event, cursor string) error

// serveEvents speaks graphql-sse, with one connection for each operation. A
// stream that ends without "complete" is one that the client opens again.
func (s *Server) serveEvents(ctx context.Context, w http.ResponseWriter, r *http.Request, produce func(ctx context.Context, after string, emit emitter) error) *Refusal {
	if refusal := s.hold(ctx); refusal != nil {
		return refusal
	}
	after := r.Header.Get("Last-Event-ID")
	// The id is repeated because a parser may start each connection without one,
	// and would then forget its place at the first blank line.
	opening := fmt.Appendf(nil, "retry: %d\n%s\n", (minRetry + jitter(2*minRetry)).Milliseconds(), idLine(after))
	if refusal := s.startStream(eventsStream); refusal != nil {
		if r.Method != http.MethodGet {
			return refusal
		}
		// An EventSource gives up for good on any status but 200.
		respond(w, http.StatusOK, mediaEvents, opening)
		return nil
	}
	defer s.endStream(eventsStream)
	ctx, cancel := context.WithCancel(s.config.Sustain(ctx))
	defer s.onClose(ctx, cancel)()

	stream := &eventStream{w: paced{w, s.config.Timing.Write}, cancel: cancel}
	defer stream.end()
	write := func(message []byte) error { return stream.write(ctx, message) }
	next := func(event execute.Event, cursor string) error {
		return s.send("event: next\ndata: ", event, "\n"+idLine(cursor)+"\n", write)
	}

	w.Header().Set("Content-Type", mediaEvents+"; charset=utf-8")
	w.Header().Set("X-Accel-Buffering", "no")
	_ = write(opening) // flushes the headers
	s.keepAlive(ctx, func() { _ = write([]byte(":\n\n")) })

	err := produce(ctx, after, next)
	shown, failed := errors.AsType[wire.Errors](err)
	if failed {
		_ = next(func(dst []byte) []byte { return append(dst, shown.Response()...) }, "")
	}
	if err == nil || failed && !errors.Is(err, execute.ErrBroken) {
		_ = write([]byte("event: complete\ndata:\n\n"))
	}
	return nil
}

// idLine is empty for a cursor that a line cannot hold, so that the client keeps the one before.
func idLine(cursor string) string {
	if cursor == "" || strings.ContainsFunc(cursor, unicode.IsControl) {
		return ""
	}
	return "id: " + cursor + "\n"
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
