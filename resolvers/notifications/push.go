package notifications

import (
	"context"

	graph "tidings/graph/notifications"
	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/scalar"
	"tidings/subgraphs/notifications/delivery"
	"tidings/subgraphs/notifications/push"
)

func (r *root) PushDelivery() graph.PushDeliveryResolver { return pushDelivery{} }

func (q query) PushServices(context.Context) (*push.Services, error) { return q.push.Services(), nil }

func (q query) PushRegistration(ctx context.Context) (*push.Registration, error) {
	return q.push.Registration(ctx, auth.From(ctx))
}

func (q query) PushDeliveries(ctx context.Context, first *int) ([]*delivery.Delivery, error) {
	size, err := page.Size("first", first)
	if err != nil {
		return nil, err
	}
	records, err := q.push.Deliveries(ctx, auth.From(ctx), size)
	list := make([]*delivery.Delivery, len(records))
	for i := range records {
		list[i] = &records[i]
	}
	return list, err
}

func (m mutation) RegisterPush(ctx context.Context, input graph.RegisterPushInput) (*graph.PushRegistrationPayload, error) {
	address := push.Address{Token: input.Token, P256dh: scalar.OrZero(input.P256dh), Auth: scalar.OrZero(input.Auth)}
	registration, err := m.push.Register(ctx, auth.From(ctx), input.Service, address)
	return &graph.PushRegistrationPayload{Registration: registration}, err
}

func (m mutation) UnregisterPush(ctx context.Context) (*graph.PushRegistrationPayload, error) {
	return &graph.PushRegistrationPayload{}, m.push.Unregister(ctx, auth.From(ctx))
}

func (m mutation) AcknowledgePush(ctx context.Context, deliveryID id.ID) (*graph.PushDeliveryPayload, error) {
	record, err := m.push.Acknowledge(ctx, auth.From(ctx), deliveryID)
	return &graph.PushDeliveryPayload{Delivery: &record}, err
}

type pushDelivery struct{}

func (pushDelivery) StatusCode(_ context.Context, d *delivery.Delivery) (*int, error) {
	if d.StatusCode == 0 {
		return nil, nil
	}
	return &d.StatusCode, nil
}
