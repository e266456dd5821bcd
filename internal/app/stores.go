package app

import (
	"context"
	"errors"
	"slices"

	"tidings/internal/blob"
	"tidings/internal/bus"
	"tidings/internal/cache"
	"tidings/internal/config"
	"tidings/internal/events"
	"tidings/internal/mongodb"
	"tidings/internal/quota"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/feed"
	"tidings/subgraphs/media"
	"tidings/subgraphs/media/resumable"
	"tidings/subgraphs/notifications"
	"tidings/subgraphs/notifications/delivery"
	"tidings/subgraphs/search"
	"tidings/subgraphs/social"
	"tidings/subgraphs/users"
	"tidings/subgraphs/users/partners"
	"tidings/subgraphs/users/personal"
	"tidings/subgraphs/users/resume"
)

// stores is the back end behind each interface.
type stores struct {
	users         users.Store
	sessions      users.SessionStore
	partners      partners.Store
	usage         partners.UsageStore
	moderation    moderationStores
	oauth         oauthStores
	erasures      personal.Store
	resume        resume.Store
	quotas        quota.Ledger
	social        social.Store
	media         media.Store
	uploads       resumable.Store
	blobs         blob.Store
	feed          feed.Store
	changes       feed.Log
	timelines     timelines
	search        search.Index
	notifications notifications.Store
	deliveries    delivery.Store
	queue         events.Queue
	cache         *cache.Cache
	bus           bus.Bus

	files    []*sqlitedb.DB
	mongo    *mongodb.DB // Nil unless a store is there.
	bare     bareStores
	outboxes map[string]events.Outbox               // By the name of their store.
	checks   map[string]func(context.Context) error // For /readyz, by the dependency's name.
	closers  []func() error
}

type timelines interface {
	feed.Timelines
	feed.Dropper
}

// open opens every store but ActiveMQ, which has to be told of the consumers.
func (s *stores) open(ctx context.Context, cfg config.Config, options Options) error {
	s.checks = map[string]func(context.Context) error{}
	s.quotas = quota.NewMemory(options.Now)
	if err := s.openEmbedded(ctx, cfg, options); err != nil {
		return err
	}
	if err := s.connect(cfg, options); err != nil {
		return err
	}
	s.keepBare()
	s.observe(cfg, options.telemetry)
	s.outboxes = map[string]events.Outbox{}
	for name, store := range map[string]any{"users": s.users, "social": s.social, "media": s.media, "feed": s.feed, "notifications": s.notifications} {
		s.outboxes[name] = store.(events.Outbox)
	}
	s.cacheReads(cfg)
	return nil
}

// dependency is an open file or connection.
type dependency interface {
	Ping(context.Context) error
	Close() error
}

func (s *stores) track(name string, d dependency) {
	s.checks[name], s.closers = d.Ping, append(s.closers, d.Close)
}

func (s *stores) close() (err error) {
	for _, closer := range slices.Backward(s.closers) {
		err = errors.Join(err, closer())
	}
	return err
}
