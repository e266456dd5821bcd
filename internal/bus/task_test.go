package bus_test

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"tidings/internal/bus"
)

func TestATaskMergesItsRingsAndHoldsUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		signals, letGo := bus.NewLocal(), make(chan struct{})
		var stuck, quick atomic.Int64
		for range 100 {
			defer signals.Watch(signals.Task(func() {
				stuck.Add(1)
				<-letGo
			}), "topic")()
			defer signals.Watch(signals.Task(func() { quick.Add(1) }), "topic")()
		}

		for range 3 {
			assert.NoError(t, signals.Signal(t.Context(), "topic"))
			time.Sleep(time.Second) // Of the bubble's clock.
		}
		assert.EqualValues(t, 100, stuck.Load(), "none runs twice at a time")
		assert.EqualValues(t, 300, quick.Load())

		close(letGo)
		time.Sleep(time.Second)
		assert.EqualValues(t, 200, stuck.Load())
	})
}
