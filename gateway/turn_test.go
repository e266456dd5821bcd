package gateway

import (
	"context"
	"errors"
	"net/http"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"tidings/gateway/internal/overload"
)

// hurried is a clock that moves only as it is read, by a step. A backlog soon stands on it, and an overload is never calm.
type hurried struct {
	at   time.Time
	step time.Duration
}

func newHurried() *hurried { return &hurried{time.Unix(1, 0), 20 * time.Millisecond} }

func (h *hurried) now() time.Time {
	h.at = h.at.Add(h.step)
	return h.at
}

// Saturate makes a gateway's processors overloaded, and leaves no room on them for good.
func Saturate(g *Gateway) {
	clock := newHurried()
	g.shedder.cpu = overload.New(1, 1, clock.now)
	for g.shedder.cpu.Allow() {
		g.shedder.cpu.Begin()
	}
	clock.step = 0
}

func TestRequestsThatWaitOnlyForAProcessorAreSeen(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var admitted, refused atomic.Int32
	s := newShedder(Config{Admit: func(ctx context.Context, _ Caller) (context.Context, error) {
		admitted.Add(1)
		return ctx, nil
	}})
	s.cpu = overload.New(10, 4, newHurried().now)
	var callers sync.WaitGroup
	start := make(chan struct{})
	for range 1000 {
		callers.Go(func() {
			<-start
			if _, err := s.admit(t.Context(), Caller{Header: http.Header{}}); errors.As(err, new(*Refusal)) {
				refused.Add(1)
			}
		})
	}
	close(start)
	callers.Wait()
	assert.Positive(t, admitted.Load())
	assert.Positive(t, refused.Load())
	assert.EqualValues(t, 1000, admitted.Load()+refused.Load(), "no refused caller's credentials are checked")
}
