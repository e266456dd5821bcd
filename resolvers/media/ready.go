package media

import (
	"context"
	"strings"

	"github.com/99designs/gqlgen/graphql"

	"tidings/internal/auth"
	"tidings/internal/device"
	"tidings/internal/id"
	"tidings/internal/ready"
	"tidings/loaders"
	"tidings/subgraphs/media"
)

// withReady has media written from fragments, one for each class of device.
func withReady(schema graphql.ExecutableSchema, service *media.Service) ready.Schema {
	fixed := strings.Fields("id kind status progress failure width height durationSeconds altText blurHash dominantColor autoplay srcset")
	for _, rendition := range []string{"best", "poster", "renditions"} {
		fixed = append(fixed, rendition)
		for field := range strings.FieldsSeq("url mimeType width height byteSize moves") {
			fixed = append(fixed, rendition+"."+field)
		}
	}
	t := &ready.Type[media.Media]{Name: "Media", Entity: &ready.Entity[media.Media]{
		ID: func(m *media.Media) id.ID { return m.ID }, Load: loaders.AsViewer(service.Media), Fixed: fixed,
		Version: func(m *media.Media) (int64, bool) { return m.Version, m.Settled() },
		Device: func(ctx context.Context) (context.Context, string, error) {
			session, err := service.SessionDevice(ctx, auth.From(ctx))
			d := device.From(ctx).Over(session)
			return device.With(ctx, d), media.ClassOf(d), err
		},
	}}
	return ready.Schema{ExecutableSchema: schema, Entities: []ready.Entities{ready.EntitiesOf(t)}}
}
