package live

import (
	"context"
	"time"

	"tidings/internal/auth"
	"tidings/internal/device"
)

// Counters change far more often than anyone needs to see. These are the least times between updates.
const (
	Pace       = 500 * time.Millisecond
	FrugalPace = 15 * time.Second
)

// Devices is what a stream asks of login sessions.
type Devices interface {
	// Device returns what setDevice last told the viewer's login session.
	Device(ctx context.Context, viewer auth.Viewer) (device.Device, error)
}

// PaceOf returns the pace of counters for the viewer's device as it is now.
func PaceOf(ctx context.Context, devices Devices, viewer auth.Viewer) (time.Duration, error) {
	stored, err := devices.Device(ctx, viewer)
	if device.From(ctx).Over(stored).Frugal() {
		return FrugalPace, err
	}
	return Pace, err
}
