package delivery

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"tidings/internal/id"
)

const (
	poll = time.Second
	// A worker's attempts at once. Slow endpoints can take no more than their share of them.
	perEndpoint = 4
	perChannel  = 128
)

// Run makes the attempts that fall due on the senders' channels, until ctx ends. Any number of
// processes can run it.
func (s *Service) Run(ctx context.Context, senders map[Channel]Sender) {
	var attempts sync.WaitGroup
	defer attempts.Wait()
	inHand := hands{deliveries: map[id.ID]bool{}, endpoints: map[string]int{}, channels: map[Channel]int{}}
	for ctx.Err() == nil {
		channels, busy := inHand.room(slices.Collect(maps.Keys(senders)))
		due, err := s.deps.Store.Due(ctx, s.deps.Now(), channels, busy, batch)
		if err != nil && ctx.Err() == nil {
			s.deps.Log.WarnContext(ctx, "cannot look for deliveries", "error", err)
		}
		for _, d := range due {
			if !inHand.take(d) {
				continue
			}
			attempts.Go(func() {
				defer s.bell.Ring()
				defer inHand.drop(d)
				if err := s.attempt(ctx, senders[d.Channel], d); err != nil && ctx.Err() == nil {
					s.deps.Log.WarnContext(ctx, "cannot record an attempt at a delivery", "delivery", d.ID, "error", err)
					pause(ctx, nil)
				}
			})
			s.bell.Ring() // More may wait behind an endpoint that is now busy.
		}
		pause(ctx, s.bell)
	}
}

func pause(ctx context.Context, bell <-chan struct{}) {
	select {
	case <-bell:
	case <-time.After(poll):
	case <-ctx.Done():
	}
}

// hands is what one worker is attempting.
type hands struct {
	mu         sync.Mutex
	deliveries map[id.ID]bool
	endpoints  map[string]int
	channels   map[Channel]int
}

// room returns those of the channels that can take more, and the endpoints that cannot.
func (h *hands) room(channels []Channel) (free []Channel, busy []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for endpoint, n := range h.endpoints {
		if n == perEndpoint {
			busy = append(busy, endpoint)
		}
	}
	return slices.DeleteFunc(channels, func(c Channel) bool { return h.channels[c] == perChannel }), busy
}

func (h *hands) take(d Delivery) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.deliveries[d.ID] || h.endpoints[d.Endpoint] == perEndpoint || h.channels[d.Channel] == perChannel {
		return false
	}
	h.deliveries[d.ID] = true
	h.endpoints[d.Endpoint]++
	h.channels[d.Channel]++
	return true
}

func (h *hands) drop(d Delivery) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.deliveries, d.ID)
	h.channels[d.Channel]--
	if h.endpoints[d.Endpoint]--; h.endpoints[d.Endpoint] == 0 {
		delete(h.endpoints, d.Endpoint)
	}
}
