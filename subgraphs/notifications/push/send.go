package push

import (
	"context"
	"fmt"
	"time"

	"tidings/internal/auth"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/subgraphs/notifications"
	"tidings/subgraphs/notifications/delivery"
)

// vanishing is longer than a device whose link has died can pass for online.
const vanishing = 3 * time.Minute

// Consumers turn notifications into deliveries.
func (s *Service) Consumers() []events.Consumer {
	return []events.Consumer{{Name: "notifications.push", Concurrency: 16, Handlers: []events.Handler{events.On(s.notified)}}}
}

// notified queues the notification as it now stands. So a burst of likes, or a repeated event, is one push.
func (s *Service) notified(ctx context.Context, _ events.Event, event events.Notified) error {
	devices, err := s.deps.Deliveries.EndpointsOf(ctx, event.RecipientID)
	if len(devices) == 0 {
		return err
	}
	n, err := s.notification(ctx, auth.Viewer{UserID: event.RecipientID}, event.NotificationID)
	if n == nil {
		return err
	}
	var deliveries []delivery.Delivery
	for _, device := range devices {
		if !device.Since.After(n.UpdatedAt) {
			deliveries = append(deliveries, delivery.Delivery{
				ID: idOf(n, device), Channel: device.Channel, Endpoint: device.Key, HolderID: device.HolderID,
				AccountID: event.RecipientID, Topic: string(n.Kind), SubjectID: n.ID,
			})
		}
	}
	return s.deps.Deliveries.Enqueue(ctx, s.deps.TTL, deliveries)
}

func idOf(n *notifications.Notification, device delivery.Endpoint) id.ID {
	return delivery.IDOf(n.UpdatedAt, n.ID, n.ActorIDs[0], device.HolderID)
}

func (s *Service) notification(ctx context.Context, viewer auth.Viewer, notification id.ID) (*notifications.Notification, error) {
	found, err := s.deps.Inbox.Notifications(ctx, viewer, []id.ID{notification})
	return found[notification], err
}

// Send implements delivery.Sender. It judges everything afresh, however long the delivery has waited.
func (s *Service) Send(ctx context.Context, d delivery.Delivery, device delivery.Endpoint) (none delivery.Outcome, _ error) {
	viewer, err := s.deps.Site.Viewer(ctx, device.OwnerID, device.HolderID)
	if !viewer.SignedIn() || err != nil {
		return delivery.Outcome{State: delivery.Withdrawn, Reason: "its login session has ended", Gone: true}, err
	}
	n, err := s.notification(ctx, viewer, d.SubjectID)
	switch {
	case n == nil || idOf(n, device) != d.ID:
		return withdrawn(), err
	case n.Read:
		return delivery.Outcome{State: delivery.Acknowledged}, nil
	}
	if preferences, err := s.deps.Inbox.Preferences(ctx, viewer.UserID); err != nil || !preferences[n.Kind].Push {
		return delivery.Withdraw("push is off for its kind"), err
	}
	if listening, err := s.deps.Inbox.Listening(ctx, []id.ID{device.HolderID}); err != nil || listening[device.HolderID] {
		outcome := delivery.Withdraw("the device is online")
		if until := d.CreatedAt().Add(vanishing); s.deps.Now().Before(until) {
			outcome.State, outcome.Until = delivery.Pending, until
		}
		return outcome, err
	}
	message, err := s.message(ctx, viewer, d, n)
	if message == nil {
		return withdrawn(), err
	}
	provider := s.deps.Providers[d.Channel]
	if provider == nil {
		return none, fmt.Errorf("this worker is not set up for %s", d.Channel)
	}
	address, err := delivery.Open[Address](s.deps.Deliveries, device)
	if err != nil {
		return none, err
	}
	return provider.Send(ctx, address, *message)
}

// withdrawn gives one reason for many causes, since one of them is a block.
func withdrawn() delivery.Outcome { return delivery.Withdraw("its notification has changed or gone") }

// message returns nil if the viewer may not be shown it.
func (s *Service) message(ctx context.Context, viewer auth.Viewer, d delivery.Delivery, n *notifications.Notification) (*Message, error) {
	name, err := s.deps.Site.Name(ctx, viewer, n.ActorIDs[0])
	if name == "" || err != nil {
		return nil, err
	}
	m := &Message{
		Title: title(name, n), ExpiresAt: d.ExpiresAt, TTL: max(d.ExpiresAt.Sub(s.deps.Now()), 0),
		Data: Data{DeliveryID: d.ID, NotificationID: n.ID, Kind: n.Kind, ActorID: n.ActorIDs[0], ActorCount: n.ActorCount(), PostID: n.PostID},
	}
	if n.PostID != "" {
		var shown bool
		if m.Body, shown, err = s.deps.Site.Preview(ctx, viewer, n.PostID); !shown || err != nil {
			return nil, err
		}
	}
	return m, nil
}
