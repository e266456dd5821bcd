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

// hurried is a clock on which any backlog has stood for long enough, and no overload is calm for long enough.
func hurried() func() time.Time {
	now := time.Unix(1, 0)
	return func() time.Time {
		now = now.Add(300 * time.Millisecond)
		return now
	}
}

// Saturate makes a gateway's processors overloaded, and leaves no room on them.
func Saturate(g *Gateway) {
	g.shedder.cpu = overload.New(1, 1, hurried())
	for g.shedder.cpu.Allow() {
		g.shedder.cpu.Begin()
	}
}

func TestRequestsThatWaitOnlyForAProcessorAreSeen(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var admitted, refused atomic.Int32
	s := newShedder(Config{Admit: func(ctx context.Context, _ Caller) (context.Context, error) {
		admitted.Add(1)
		return ctx, nil
	}})
	s.cpu = overload.New(10, 4, hurried())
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
