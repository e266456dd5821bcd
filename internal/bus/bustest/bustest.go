// Package bustest owns the contract that every bus passes.
package bustest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/bus"
)

// Run checks the contract. open returns two ends of one fresh bus, as two processes would hold them.
func Run(t *testing.T, open func(*testing.T) (sender, receiver bus.Bus)) {
	t.Run("a signal wakes the watchers of its topic and no others", func(t *testing.T) {
		sender, receiver := open(t)
		wanted, other := bus.NewBell(), bus.NewBell()
		defer receiver.Watch(wanted, "a", "b")()
		defer receiver.Watch(other, "c")()

		require.NoError(t, sender.Signal(t.Context(), "z", "b"))

		await(t, wanted)
		assert.Empty(t, other)
	})

	t.Run("a watcher that never listens holds nobody up", func(t *testing.T) {
		sender, receiver := open(t)
		deaf, alert := bus.NewBell(), bus.NewBell()
		defer receiver.Watch(deaf, "a")()
		defer receiver.Watch(alert, "a")()

		for range 5 {
			require.NoError(t, sender.Signal(t.Context(), "a"))
			await(t, alert)
		}
	})

	t.Run("stopping one watch leaves another on the same bell", func(t *testing.T) {
		sender, receiver := open(t)
		shared, stopped := bus.NewBell(), bus.NewBell()
		defer receiver.Watch(shared, "a")()
		receiver.Watch(shared, "a")()
		receiver.Watch(stopped, "a")()

		require.NoError(t, sender.Signal(t.Context(), "a"))

		await(t, shared)
		assert.Empty(t, stopped)
	})
}

func await(t *testing.T, bell bus.Bell) {
	t.Helper()
	select {
	case <-bell:
	case <-time.After(time.Minute):
		t.Fatal("the bell never rang")
	}
}
