package bus_test

import (
	"testing"

	"tidings/internal/bus"
	"tidings/internal/bus/bustest"
)

func TestLocal(t *testing.T) {
	bustest.Run(t, func(*testing.T) (bus.Bus, bus.Bus) {
		local := bus.NewLocal()
		return local, local
	})
}
