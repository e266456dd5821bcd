// Package media adapts the media subgraph's GraphQL to its service.
package media

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	graph "tidings/graph/media"
	"tidings/internal/auth"
	"tidings/internal/device"
	"tidings/internal/id"
	"tidings/internal/scalar"
	"tidings/loaders"
	"tidings/subgraphs/media"
)

// Schema returns the executable subgraph.
func Schema(service *media.Service) graphql.ExecutableSchema {
	return withReady(graph.NewExecutableSchema(graph.Config{Resolvers: &root{service: service}}), service)
}

type root struct{ service *media.Service }

func (r *root) Query() graph.QueryResolver               { return query{r} }
func (r *root) Mutation() graph.MutationResolver         { return mutation{r} }
func (r *root) Subscription() graph.SubscriptionResolver { return subscription{r} }
func (r *root) Entity() graph.EntityResolver             { return entity{r} }
func (r *root) Media() graph.MediaResolver               { return fields{r} }

type query struct{ *root }

func (q query) Media(ctx context.Context, mediaID id.ID) (*media.Media, error) {
	return loaders.One(ctx, mediaID, loaders.AsViewer(q.service.Media))
}

type mutation struct{ *root }

func (m mutation) UpdateMedia(ctx context.Context, input graph.UpdateMediaInput) (*graph.MediaPayload, error) {
	updated, err := m.service.Update(ctx, auth.From(ctx), input.ID, media.Change{AltText: scalar.Change(input.AltText)})
	return &graph.MediaPayload{Media: updated}, err
}

type subscription struct{ *root }

func (s subscription) MediaProgress(ctx context.Context, mediaID id.ID) (<-chan *media.Media, error) {
	return s.service.Watch(ctx, auth.From(ctx), mediaID)
}

type entity struct{ *root }

func (e entity) FindManyMediaByIDs(ctx context.Context, keys []*graph.MediaByIDsInput) ([]*media.Media, error) {
	return loaders.Entities(ctx, keys, func(k *graph.MediaByIDsInput) id.ID { return k.ID }, loaders.AsViewer(e.service.Media))
}

type fields struct{ *root }

func (f fields) Best(ctx context.Context, m *media.Media, argument *device.Device) (*media.Rendition, error) {
	d, err := f.device(ctx, argument)
	return m.Best(d), err
}

func (f fields) Poster(ctx context.Context, m *media.Media, argument *device.Device) (*media.Rendition, error) {
	d, err := f.device(ctx, argument)
	return m.Poster(d), err
}

func (f fields) Autoplay(ctx context.Context, m *media.Media, argument *device.Device) (bool, error) {
	d, err := f.device(ctx, argument)
	return m.Autoplay(d), err
}

// device lays a field's argument over the request, and that over the login session.
func (r *root) device(ctx context.Context, argument *device.Device) (device.Device, error) {
	stated := scalar.OrZero(argument)
	if err := stated.Validate(); err != nil {
		return device.Device{}, err
	}
	session, err := r.sessionDevice(ctx)
	return stated.Over(device.From(ctx)).Over(session), err
}

// sessionDevice is loaded as a field of the root, of which a response has only one.
func (r *root) sessionDevice(ctx context.Context) (device.Device, error) {
	return loaders.LoadFrom(ctx, r, "device", func(ctx context.Context, _ []*root) (func(*root) device.Device, error) {
		d, err := r.service.SessionDevice(ctx, auth.From(ctx))
		return func(*root) device.Device { return d }, err
	})
}
