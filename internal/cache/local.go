package cache

import (
	"time"

	"github.com/maypok86/otter/v2"
)

const (
	localBytes    = 64 << 20
	localLifetime = time.Minute
	slotOverhead  = 200 // Roughly the bytes that a slot takes beside its key and data.
)

// local is the layer in the process.
type local struct {
	slots *otter.Cache[string, *slot]
}

// slot is a copy or, without data, a lease. It never changes, and a lease is known by its address.
type slot struct {
	stamp   string
	data    []byte
	doubted bool // The lease must be filled from the store, and not from the shared layer.
}

func newLocal() local {
	return local{otter.Must(&otter.Options[string, *slot]{
		MaximumWeight:    localBytes,
		ExpiryCalculator: otter.ExpiryWriting[string, *slot](localLifetime),
		Weigher: func(key string, s *slot) uint32 {
			if s.doubted {
				return 0 // Exempts it from eviction, though not from expiry.
			}
			return uint32(slotOverhead + len(key) + len(s.data))
		},
	})}
}

// take returns the key's copy if that bears the stamp, or else a lease. Readers that miss together
// share a lease, so that a busy key is filled by the first to finish.
func (l local) take(key, stamp string) *slot {
	if held, ok := l.slots.GetIfPresent(key); ok && held.stamp == stamp {
		return held
	}
	taken, _ := l.slots.Compute(key, func(held *slot, ok bool) (*slot, otter.ComputeOp) {
		if ok && held.stamp == stamp {
			return held, otter.CancelOp
		}
		return &slot{stamp: stamp, doubted: ok && held.doubted}, otter.WriteOp
	})
	return taken
}

// fill replaces a lease with a copy, if the lease still stands.
func (l local) fill(key string, lease *slot, data []byte) {
	l.slots.ComputeIfPresent(key, func(held *slot) (*slot, otter.ComputeOp) {
		if held != lease {
			return held, otter.CancelOp
		}
		return &slot{stamp: lease.stamp, data: data}, otter.WriteOp
	})
}

func (l local) doubt(key string) { l.slots.Set(key, &slot{doubted: true}) }

func (l local) forget(keys []string) {
	for _, key := range keys {
		l.slots.Invalidate(key)
	}
}
