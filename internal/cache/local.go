package cache

import (
	"time"

	"github.com/maypok86/otter/v2"
)

const (
	defaultBytes    = 128 << 20
	defaultLifetime = time.Minute
	slotOverhead    = 300 // Roughly the bytes that a slot takes beside its ID and value.
)

// local is the layer in the process.
type local struct {
	slots *otter.Cache[Key, *slot]
}

// stamp is what a copy must bear to be used.
type stamp struct {
	epoch  string
	format int
}

// slot is a copy or a lease. A copy never changes, and a lease is known by its address.
type slot struct {
	stamp    stamp
	lifetime time.Duration
	held
	load *load // Set on a lease.
}

// held is a value, with the bytes that it takes.
type held struct {
	value any
	bytes int
	brief bool // It answers the readers who have asked, and is not kept.
}

// load is one reader's trip past the local layer, which others who miss the same keys wait for.
type load struct {
	done  chan struct{}
	found map[Key]held // Nil if it has failed. It is read only after done.
}

func newLocal() local {
	return local{otter.Must(&otter.Options[Key, *slot]{
		MaximumWeight:    defaultBytes,
		ExpiryCalculator: otter.ExpiryWritingFunc(func(e otter.Entry[Key, *slot]) time.Duration { return e.Value.lifetime }),
		Weigher:          func(key Key, s *slot) uint32 { return uint32(slotOverhead + len(key.ID) + s.bytes) },
	})}
}

// take returns the key's copy or lease if that bears the stamp, or else puts there the lease that it is given.
func (l local) take(key Key, bearing stamp, lease func() *slot) *slot {
	if found, ok := l.slots.GetIfPresent(key); ok && found.stamp == bearing {
		return found
	}
	taken, _ := l.slots.Compute(key, func(found *slot, ok bool) (*slot, otter.ComputeOp) {
		if ok && found.stamp == bearing {
			return found, otter.CancelOp
		}
		return lease(), otter.WriteOp
	})
	return taken
}

// settle replaces a lease with a copy, or with nothing, if the lease still stands.
func (l local) settle(key Key, lease *slot, h held) {
	l.slots.ComputeIfPresent(key, func(found *slot) (*slot, otter.ComputeOp) {
		switch {
		case found != lease:
			return found, otter.CancelOp
		case h.value == nil || h.brief:
			return nil, otter.InvalidateOp
		default:
			return &slot{stamp: lease.stamp, lifetime: lease.lifetime, held: h}, otter.WriteOp
		}
	})
}

func (l local) forget(keys []Key) {
	for _, key := range keys {
		l.slots.Invalidate(key)
	}
}
