package media

import (
	"context"
	"log/slog"
	"time"

	"tidings/internal/audience"
	"tidings/internal/auth"
	"tidings/internal/blob"
	"tidings/internal/device"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/relation"
	"tidings/subgraphs/media/internal/picture"
)

// Posts is what this subgraph asks of the feed subgraph.
type Posts interface {
	// Attachments tells how the post that holds each of the media stands to the viewer. Media
	// attached to no post is left out.
	Attachments(ctx context.Context, viewer auth.Viewer, media []id.ID) (map[id.ID]audience.Exposure, error)
}

// Avatars is what this subgraph asks of profiles.
type Avatars interface {
	// Avatars returns those of the media that are someone's profile picture.
	Avatars(ctx context.Context, media []id.ID) (map[id.ID]bool, error)
}

// Devices is what this subgraph asks of login sessions.
type Devices interface {
	// Device returns what setDevice last told the viewer's login session.
	Device(ctx context.Context, viewer auth.Viewer) (device.Device, error)
}

// Deps is what a Service needs.
type Deps struct {
	Store         Store
	Blobs         blob.Store
	Posts         Posts
	Avatars       Avatars
	Devices       Devices
	Absentees     relation.Absentees
	Staff         Staff         // Nil if nobody reviews media.
	BaseURL       string        // The public URL, with no trailing slash.
	URLKey        []byte        // 32 secret bytes that sign URLs.
	CacheLifetime time.Duration // Of public files in HTTP caches.
	IDs           *id.Source
	Now           func() time.Time
	Log           *slog.Logger
}

// Service holds the rules of media.
type Service struct {
	deps     Deps
	renderer *picture.Renderer
}

// New returns a Service.
func New(deps Deps) *Service { return &Service{deps: deps, renderer: picture.NewRenderer()} }

// Consumers returns this subgraph's event handlers.
func (s *Service) Consumers() []events.Consumer {
	return []events.Consumer{
		{Name: "media.process", Concurrency: 2, Handlers: []events.Handler{events.On(s.process)}},
		{Name: "media.remove", Concurrency: 4, Handlers: []events.Handler{events.On(s.remove)}},
	}
}

// SessionDevice returns what the viewer's login session knows of its device.
func (s *Service) SessionDevice(ctx context.Context, viewer auth.Viewer) (device.Device, error) {
	return s.deps.Devices.Device(ctx, viewer)
}
