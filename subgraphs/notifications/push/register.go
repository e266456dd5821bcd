package push

import (
	"cmp"
	"context"
	"slices"
	"time"

	"tidings/internal/auth"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/subgraphs/notifications/delivery"
)

const sweepBatch = 500

// Registration is a login session's place with a push service.
type Registration struct {
	Service   delivery.Channel
	CreatedAt time.Time
}

func requireSession(viewer auth.Viewer) error {
	if viewer.SignedIn() && viewer.SessionID == "" {
		return fault.New(fault.Forbidden, "a token from an outside issuer has no login session here")
	}
	return viewer.Require()
}

// Register has the viewer's login session pushed to at an address, and no longer at any other. The
// address leaves whichever session had it.
func (s *Service) Register(ctx context.Context, viewer auth.Viewer, channel delivery.Channel, typed Address) (*Registration, error) {
	if err := requireSession(viewer); err != nil {
		return nil, err
	}
	provider := s.deps.Providers[channel]
	if provider == nil {
		return nil, fault.Invalid("service", "this site is not set up for %s", channel)
	}
	address, err := provider.Clean(typed)
	if err != nil {
		return nil, err
	}
	held := delivery.Endpoint{Channel: channel, HolderID: viewer.SessionID, OwnerID: viewer.UserID}
	if held, err = delivery.Register(ctx, s.deps.Deliveries, held, address.Token, address); err != nil {
		return nil, err
	}
	return &Registration{channel, held.Since}, nil
}

// Unregister ends pushes to the viewer's login session.
func (s *Service) Unregister(ctx context.Context, viewer auth.Viewer) error {
	if err := requireSession(viewer); err != nil {
		return err
	}
	return s.deps.Deliveries.Release(ctx, viewer.SessionID)
}

// Registration returns that of the viewer's login session, or nil.
func (s *Service) Registration(ctx context.Context, viewer auth.Viewer) (*Registration, error) {
	if err := viewer.Require(); err != nil {
		return nil, err
	}
	all, err := s.deps.Deliveries.EndpointsOf(ctx, viewer.UserID)
	at := slices.IndexFunc(all, func(e delivery.Endpoint) bool { return e.HolderID == viewer.SessionID })
	if at < 0 {
		return nil, err
	}
	return &Registration{all[at].Channel, all[at].Since}, nil
}

// Deliveries returns the latest pushes to the viewer's login session.
func (s *Service) Deliveries(ctx context.Context, viewer auth.Viewer, limit int) ([]delivery.Delivery, error) {
	if err := requireSession(viewer); err != nil || limit == 0 {
		return nil, err
	}
	return s.deps.Deliveries.Deliveries(ctx, delivery.Filter{HolderID: viewer.SessionID}, limit)
}

// Acknowledge records that a push has reached the viewer's login session, and stops its retries.
func (s *Service) Acknowledge(ctx context.Context, viewer auth.Viewer, push id.ID) (delivery.Delivery, error) {
	if err := requireSession(viewer); err != nil {
		return delivery.Delivery{}, err
	}
	found, err := s.deps.Deliveries.Deliveries(ctx, delivery.Filter{ID: push, HolderID: viewer.SessionID}, 1)
	if len(found) == 0 || push == "" {
		return delivery.Delivery{}, cmp.Or(err, fault.In("id", fault.NotFound, "this login session has no such push"))
	}
	return s.deps.Deliveries.Acknowledge(ctx, found[0])
}

// AcknowledgeRead takes out of the queue the viewer's pushes whose notifications have been read.
// Any that it misses go when they next fall due.
func (s *Service) AcknowledgeRead(ctx context.Context, viewer auth.Viewer) error {
	waiting, err := s.deps.Deliveries.Deliveries(ctx, delivery.Filter{AccountID: viewer.UserID, State: delivery.Pending}, sweepBatch)
	if waiting = slices.DeleteFunc(waiting, func(d delivery.Delivery) bool { return d.Channel == delivery.Webhook }); len(waiting) == 0 {
		return err
	}
	shown, err := s.deps.Inbox.Notifications(ctx, viewer, id.Each(waiting, func(d delivery.Delivery) id.ID { return d.SubjectID }))
	for _, d := range waiting {
		if n := shown[d.SubjectID]; n != nil && n.Read && err == nil {
			_, err = s.deps.Deliveries.Acknowledge(ctx, d)
		}
	}
	return err
}

// Sweep removes the registrations of login sessions that have lapsed. Each call looks at the next
// few, and only one may run at a time.
func (s *Service) Sweep(ctx context.Context) error {
	for _, channel := range Channels() {
		endpoints, err := s.deps.Deliveries.Endpoints(ctx, channel, s.swept[channel], sweepBatch)
		if err != nil {
			return err
		}
		for _, e := range endpoints {
			viewer, err := s.deps.Site.Viewer(ctx, e.OwnerID, e.HolderID)
			if err == nil && !viewer.SignedIn() {
				err = s.deps.Deliveries.Release(ctx, e.HolderID)
			}
			if s.swept[channel] = e.Key; err != nil {
				return err
			}
		}
		if len(endpoints) < sweepBatch {
			delete(s.swept, channel)
		}
	}
	return nil
}
