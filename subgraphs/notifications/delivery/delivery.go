// Package delivery owns the one way in which a site calls others over HTTP about what has happened
// on it: the endpoints, a stored record of each delivery, and the retries. Push and webhooks each
// supply a Sender, which works out what to say at the moment that it is sent.
package delivery

import (
	"context"
	"crypto/sha256"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/oklog/ulid/v2"

	"tidings/internal/bus"
	"tidings/internal/id"
	"tidings/internal/vault"
)

// keep is how long a record outlasts its time to live.
const keep = 7 * 24 * time.Hour

// Channel is a protocol. Its values are stored, and are those of the API.
type Channel string

// The channels.
const (
	APNs    Channel = "APNS"
	FCM     Channel = "FCM"
	WebPush Channel = "WEB_PUSH"
	Webhook Channel = "WEBHOOK"
)

// State is how far a delivery has come. Its values are stored, and are those of the API.
type State string

// The states. Only the first is in the queue.
const (
	Pending      State = "PENDING"
	Delivered    State = "DELIVERED"
	Acknowledged State = "ACKNOWLEDGED" // Its reader has it, one way or another.
	Withdrawn    State = "WITHDRAWN"    // It is no longer wanted, or no longer allowed.
	Failed       State = "FAILED"       // It was refused for good.
	Expired      State = "EXPIRED"
)

// Delivery is the record of telling one endpoint of one thing. It holds no users' text. Its times
// are kept to the millisecond.
type Delivery struct {
	ID        id.ID
	Channel   Channel
	Endpoint  string // Its key.
	HolderID  id.ID  // Who held the endpoint then.
	AccountID id.ID  // Whose data it is, and so with whom it is erased.
	Topic     string
	SubjectID id.ID

	State      State
	StatusCode int    // Of the last attempt, or 0 if that got no answer.
	Reason     string // Why it is not Delivered.
	Attempts   int
	Due        time.Time // Of the next attempt, or the end of a worker's lease.
	ExpiresAt  time.Time
	Version    int64
}

// CreatedAt returns when the thing that it tells of happened.
func (d Delivery) CreatedAt() time.Time { return d.ID.Time() }

// IDOf derives a delivery's ID from what caused it, so that a repeated event makes no second one.
func IDOf(at time.Time, parts ...id.ID) id.ID {
	var joined strings.Builder
	for _, part := range parts {
		joined.WriteString(string(part) + " ")
	}
	sum := sha256.Sum256([]byte(joined.String()))
	key := ulid.ULID(sum[:])
	_ = key.SetTime(ulid.Timestamp(at)) // It holds any time that another ID does.
	return id.Of(id.Delivery, key.String())
}

// Deps is what a Service needs.
type Deps struct {
	Store Store
	Vault *vault.Vault
	Index vault.Signer
	Now   func() time.Time
	Log   *slog.Logger
	// OnResult, unless it is nil, is told of the state in which each attempt, or an expiry, leaves a delivery.
	OnResult func(Channel, State)
}

// Service holds the rules of endpoints and deliveries.
type Service struct {
	deps Deps
	bell bus.Bell
}

// New returns a Service.
func New(deps Deps) *Service { return &Service{deps: deps, bell: bus.NewBell()} }

// Enqueue adds those of the deliveries that are new. It leaves out what is already past its time to
// live, so an event that outlasts its record is not sent again.
func (s *Service) Enqueue(ctx context.Context, ttl time.Duration, deliveries []Delivery) error {
	now, fresh := s.deps.Now(), make([]Delivery, 0, len(deliveries))
	for _, d := range deliveries {
		if d.State, d.Due, d.ExpiresAt = Pending, now, d.CreatedAt().Add(ttl); d.ExpiresAt.After(now) {
			fresh = append(fresh, d)
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	defer s.bell.Ring()
	return s.deps.Store.Add(ctx, fresh)
}

// Deliveries returns up to limit records, the latest first.
func (s *Service) Deliveries(ctx context.Context, filter Filter, limit int) ([]Delivery, error) {
	return s.deps.Store.Deliveries(ctx, filter, limit)
}

// Acknowledge takes a delivery out of the queue, even from a worker's hands, and returns its record.
func (s *Service) Acknowledge(ctx context.Context, d Delivery) (Delivery, error) {
	for d.State != Acknowledged {
		d.State, d.Reason = Acknowledged, ""
		if saved, err := s.deps.Store.Save(ctx, d); saved || err != nil {
			return d, err
		}
		stored, err := s.deps.Store.Deliveries(ctx, Filter{ID: d.ID}, 1)
		if len(stored) == 0 {
			return d, err
		}
		d = stored[0]
	}
	return d, nil
}

// Replay queues a holder's failed and expired deliveries afresh, and returns how many there were.
func (s *Service) Replay(ctx context.Context, holder id.ID, ttl time.Duration) (replayed int, _ error) {
	defer s.bell.Ring()
	for filter := (Filter{HolderID: holder}); ; {
		records, err := s.deps.Store.Deliveries(ctx, filter, batch)
		if len(records) == 0 {
			return replayed, err
		}
		for _, d := range records {
			if filter.Before = d.ID; !slices.Contains([]State{Failed, Expired}, d.State) {
				continue
			}
			d.State, d.Due, d.ExpiresAt = Pending, s.deps.Now(), s.deps.Now().Add(ttl)
			if saved, err := s.deps.Store.Save(ctx, d); err != nil {
				return replayed, err
			} else if saved {
				replayed++
			}
		}
	}
}

// Backlog describes each channel that has deliveries in the queue.
func (s *Service) Backlog(ctx context.Context) ([]Backlog, error) { return s.deps.Store.Backlog(ctx) }

// Sweep drops the records that have been kept for long enough.
func (s *Service) Sweep(ctx context.Context) error {
	return s.deps.Store.DeleteExpired(ctx, s.deps.Now().Add(-keep))
}

// Erase removes a closed account's endpoints, and the records of deliveries to it or about it.
func (s *Service) Erase(ctx context.Context, account id.ID) error {
	return s.deps.Store.Erase(ctx, account)
}
