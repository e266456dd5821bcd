package transport

import (
	"context"
	"sync"
	"time"
)

// keepAlive calls send at intervals, with no goroutine in between, until ctx
// ends. It asks whether the caller is frugal each time that one is due, so the
// answer may change while the stream is open.
func (s *Server) keepAlive(ctx context.Context, send func()) {
	timing := s.config.Timing
	var mu sync.Mutex
	var timer *time.Timer
	postponed := false
	mu.Lock()
	defer mu.Unlock()
	timer = time.AfterFunc(timing.KeepAlive, func() {
		mu.Lock()
		defer mu.Unlock()
		wait := timing.KeepAlive
		if postponed = !postponed && s.config.Frugal != nil && s.config.Frugal(ctx); postponed {
			wait = timing.FrugalKeepAlive - timing.KeepAlive
		} else {
			send()
		}
		if ctx.Err() == nil {
			timer.Reset(wait)
		}
	})
	context.AfterFunc(ctx, func() { timer.Stop() })
}
