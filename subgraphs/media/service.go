package media

import (
	"context"
	"log/slog"
	"runtime"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/sync/singleflight"

	"tidings/internal/audience"
	"tidings/internal/auth"
	"tidings/internal/blob"
	"tidings/internal/bus"
	"tidings/internal/device"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/relation"
	"tidings/subgraphs/media/internal/ffmpeg"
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
	// Avatars returns the profile pictures of those of the accounts that are active.
	Avatars(ctx context.Context, accounts []id.ID) (map[id.ID]bool, error)
}

// Devices is what this subgraph asks of login sessions.
type Devices interface {
	// Device returns what setDevice last told the viewer's login session.
	Device(ctx context.Context, viewer auth.Viewer) (device.Device, error)
}

// FFmpeg is the program that converts video, and makes photos faster. The zero value is none.
type FFmpeg struct{ program *ffmpeg.Program }

// FindFFmpeg looks at the setting, which may be "none", then in the project's tool folder, and then on the PATH.
func FindFFmpeg(setting string) (FFmpeg, error) {
	program, err := ffmpeg.Find(setting)
	return FFmpeg{program}, err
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
	PublicBaseURL string        // Stands in for it in the URLs of public files, as for a CDN. It may be empty.
	URLKey        []byte        // 32 secret bytes that sign URLs.
	CacheLifetime time.Duration // Of public files in HTTP caches.
	FFmpeg        FFmpeg
	Worker        bool // Whether this process makes renditions, and so knows which files the site can read.
	Bus           bus.Bus
	IDs           *id.Source
	Now           func() time.Time
	Log           *slog.Logger
}

// Service holds the rules of media.
type Service struct {
	deps     Deps
	ffmpeg   *ffmpeg.Program
	renderer *picture.Renderer
	making   singleflight.Group
	makers   *semaphore.Weighted
}

// New returns a Service.
func New(deps Deps) *Service {
	program := deps.FFmpeg.program
	return &Service{deps: deps, ffmpeg: program, renderer: picture.NewRenderer(program), makers: semaphore.NewWeighted(maxMaking)}
}

// Consumers returns this subgraph's event handlers.
func (s *Service) Consumers() []events.Consumer {
	return []events.Consumer{
		{Name: "media.process", Concurrency: 2, Handlers: []events.Handler{s.processor(Photo)}},
		{Name: "media.remove", Concurrency: 4, Handlers: []events.Handler{events.On(s.remove)}},
		// A queue of its own, so that no photo waits for a video. One FFmpeg uses several cores.
		{Name: "media.transcode", Concurrency: max(2, runtime.GOMAXPROCS(0)/4), Handlers: []events.Handler{s.processor(Animation, Video)}},
		{Name: "media.progress", Concurrency: 4, Handlers: []events.Handler{events.On(s.announce)}},
	}
}

// SessionDevice returns what the viewer's login session knows of its device.
func (s *Service) SessionDevice(ctx context.Context, viewer auth.Viewer) (device.Device, error) {
	return s.deps.Devices.Device(ctx, viewer)
}
