package delivery

import (
	"context"
	"time"

	"tidings/internal/id"
)

// Store keeps endpoints and deliveries.
type Store interface {
	// PutEndpoint replaces the endpoint that has its key, and any other of its holder's.
	PutEndpoint(ctx context.Context, endpoint Endpoint) error
	// Endpoint returns the one with the key, or nil.
	Endpoint(ctx context.Context, key string) (*Endpoint, error)
	// EndpointsOf returns an owner's, by key.
	EndpointsOf(ctx context.Context, owner id.ID) ([]Endpoint, error)
	// Endpoints returns those of a channel whose keys are above after, by key.
	Endpoints(ctx context.Context, channel Channel, after string, limit int) ([]Endpoint, error)
	// Stale returns endpoints whose sealed address does not start with the prefix.
	Stale(ctx context.Context, prefix string, limit int) ([]Endpoint, error)
	// Reseal and RemoveEndpoint do nothing unless the endpoint still has the sealed address that it is given with.
	Reseal(ctx context.Context, endpoint Endpoint, sealed string) error
	RemoveEndpoint(ctx context.Context, endpoint Endpoint) error
	// Release removes a holder's endpoint.
	Release(ctx context.Context, holder id.ID) error

	// Add stores the deliveries whose IDs are new.
	Add(ctx context.Context, deliveries []Delivery) error
	// Due returns pending deliveries of the channels that are due, to any endpoint but the busy ones, the longest due first.
	Due(ctx context.Context, now time.Time, channels []Channel, busy []string, limit int) ([]Delivery, error)
	// Save replaces a delivery if it is still at its version, which then rises by one, and reports whether it was.
	Save(ctx context.Context, d Delivery) (bool, error)
	// Deliveries returns those that match, highest ID first.
	Deliveries(ctx context.Context, filter Filter, limit int) ([]Delivery, error)
	// Backlog describes the channels that have pending deliveries, by name.
	Backlog(ctx context.Context) ([]Backlog, error)
	// DeleteExpired removes the deliveries whose time to live ended before a time.
	DeleteExpired(ctx context.Context, before time.Time) error

	// Erase removes an account's endpoints and deliveries.
	Erase(ctx context.Context, account id.ID) error
}

// Filter matches the deliveries that have all that it sets, which is at least one of the first three.
type Filter struct {
	ID, HolderID, AccountID id.ID
	State                   State
	Before                  id.ID // Only lower IDs.
}

// Backlog is one channel's part of the queue.
type Backlog struct {
	Channel Channel
	Waiting int
	Oldest  time.Time
}
