package transport

import (
	"context"
	"math/rand/v2"
	"net/http"
	"time"

	"tidings/gateway/internal/wire"
)

// Streams are ended at about 500 a second, so that the other nodes do not get
// all their clients at once, or faster if that would take longer than maxSpread.
const (
	spreadPerStream = 2 * time.Millisecond
	maxSpread       = 5 * time.Second
)

type streamKind int

const (
	socketStream streamKind = iota
	eventsStream
	doorStream
	streamKinds
)

// Streams counts the open WebSockets, event streams, and connections that came in by the Door.
func (s *Server) Streams() (sockets, events, doors int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.open[socketStream], s.open[eventsStream], s.open[doorStream]
}

// Close refuses new streams, ends the open ones over a few seconds at most, and waits for them.
func (s *Server) Close() {
	s.mu.Lock()
	if s.closing.Err() == nil {
		s.spread = min(time.Duration(s.open[socketStream]+s.open[eventsStream]+s.open[doorStream]+1)*spreadPerStream, maxSpread)
		s.shutDown()
	}
	s.mu.Unlock()
	s.streams.Wait()
}

// startStream counts a stream, which must call endStream when it ends.
func (s *Server) startStream(kind streamKind) *Refusal {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closing.Err() != nil {
		return &Refusal{Status: http.StatusServiceUnavailable, Code: wire.Unavailable, Message: "The server is shutting down.", RetryAfter: time.Second}
	}
	s.open[kind]++
	s.streams.Add(1)
	return nil
}

func (s *Server) endStream(kind streamKind) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.open[kind]--
	s.streams.Done()
}

// onClose calls leave when a stream's turn comes after Close, unless ctx has ended by then.
func (s *Server) onClose(ctx context.Context, leave func()) (stop func() bool) {
	return context.AfterFunc(s.closing, func() {
		select {
		case <-time.After(jitter(s.spread)):
			leave()
		case <-ctx.Done():
		}
	})
}

func jitter(below time.Duration) time.Duration {
	return rand.N(below)
}
