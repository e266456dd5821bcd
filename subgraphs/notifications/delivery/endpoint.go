package delivery

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"tidings/internal/id"
)

const batch = 100

// Endpoint is somewhere to deliver to.
type Endpoint struct {
	// Key is a keyed digest of what makes it the same place, such as a device's token.
	Key      string
	Channel  Channel
	HolderID id.ID     // A login session or a partner. Each holds at most one.
	OwnerID  id.ID     // That session's account, or the partner again.
	Sealed   string    // Its address and credentials, as JSON.
	Since    time.Time // When this holder first had it, to the millisecond.
}

func (e Endpoint) label() string { return "endpoint/" + e.Key + "/" + string(e.HolderID) }

// Register gives a holder the endpoint that is called name on a channel, and takes it from any other.
func Register[Address any](ctx context.Context, s *Service, e Endpoint, name string, address Address) (Endpoint, error) {
	e.Key, e.Since = s.deps.Index.Sign("endpoint", string(e.Channel), name), s.deps.Now().UTC().Truncate(time.Millisecond)
	if before, err := s.deps.Store.Endpoint(ctx, e.Key); err != nil {
		return e, err
	} else if before != nil && before.HolderID == e.HolderID {
		e.Since = before.Since
	}
	plain, err := json.Marshal(address)
	if err != nil {
		return e, err
	}
	e.Sealed = s.deps.Vault.Seal(e.label(), string(plain))
	return e, s.deps.Store.PutEndpoint(ctx, e)
}

// Open returns the address that an endpoint was registered with.
func Open[Address any](s *Service, e Endpoint) (address Address, _ error) {
	plain, err := s.deps.Vault.Open(e.label(), e.Sealed)
	if err == nil {
		err = json.Unmarshal([]byte(plain), &address)
	}
	return address, err
}

// Release removes a holder's endpoint. What was waiting for it is withdrawn as it falls due.
func (s *Service) Release(ctx context.Context, holder id.ID) error {
	return s.deps.Store.Release(ctx, holder)
}

// EndpointsOf returns an account's or a partner's.
func (s *Service) EndpointsOf(ctx context.Context, owner id.ID) ([]Endpoint, error) {
	return s.deps.Store.EndpointsOf(ctx, owner)
}

// Endpoints returns those of a channel whose keys are above after, by key.
func (s *Service) Endpoints(ctx context.Context, channel Channel, after string, limit int) ([]Endpoint, error) {
	return s.deps.Store.Endpoints(ctx, channel, after, limit)
}

// Reseal encrypts under the current key the addresses that are under an older one.
func (s *Service) Reseal(ctx context.Context, advance func(int)) error {
	for {
		stale, err := s.deps.Store.Stale(ctx, s.deps.Vault.Prefix(), batch)
		if len(stale) == 0 {
			return err
		}
		for _, e := range stale {
			plain, err := s.deps.Vault.Open(e.label(), e.Sealed)
			if err != nil {
				return fmt.Errorf("the endpoint of %s: %w", e.HolderID, err)
			}
			if err := s.deps.Store.Reseal(ctx, e, s.deps.Vault.Seal(e.label(), plain)); err != nil {
				return err
			}
		}
		advance(len(stale))
	}
}

// Sealed reports whether Reseal has nothing left to do.
func (s *Service) Sealed(ctx context.Context) (bool, error) {
	stale, err := s.deps.Store.Stale(ctx, s.deps.Vault.Prefix(), 1)
	return len(stale) == 0, err
}
