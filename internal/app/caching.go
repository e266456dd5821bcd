package app

import (
	"context"
	"net/http"
	"slices"

	"tidings/gateway"
	"tidings/internal/config"
	"tidings/internal/events"
	"tidings/subgraphs/feed"
	feedcache "tidings/subgraphs/feed/cached"
	mediacache "tidings/subgraphs/media/cached"
	socialcache "tidings/subgraphs/social/cached"
	usercache "tidings/subgraphs/users/cached"
)

// cacheReads puts the cache in front of the stores.
func (s *stores) cacheReads(cfg config.Config) {
	s.cache.Limit(uint64(cfg.CacheMB) << 20)
	s.users, s.sessions = usercache.Store(s.users, s.cache), pushedSessions{usercache.Sessions(s.sessions, s.cache), s.deliveries}
	s.partners = usercache.Partners(s.partners, s.cache)
	s.social = socialcache.Store(s.social, s.cache)
	s.feed, s.changes = feedcache.Store(s.feed, s.cache), feedcache.Log(s.changes, s.cache)
	s.media = mediacache.Store(s.media, s.cache)
}

// purging has the consumers that append to the feeds' log first purge what each event has outdated. Its
// writer does so too, but may be late or dead.
func (s *stores) purging(cfg config.Config, consumers []events.Consumer) []events.Consumer {
	purges := slices.Concat(usercache.Purges(s.cache), feedcache.Purges(s.cache), mediacache.Purges(s.cache), socialcache.Purges(s.cache))
	for i, consumer := range consumers {
		if consumer.Name == feed.Fanout || consumer.Name == feed.Streams {
			consumers[i] = consumer.After(purges...)
		}
	}
	if cfg.Stores.Cache == config.Memory {
		return consumers
	}
	return append(consumers, s.purgers()...)
}

// purgers drain the queues to which an earlier release sends purges.
func (s *stores) purgers() []events.Consumer {
	return []events.Consumer{
		{Name: "users.cache", Concurrency: 1, Handlers: usercache.Purges(s.cache), Draining: true},
		{Name: "feed.cache", Concurrency: 1, Handlers: feedcache.Purges(s.cache), Draining: true},
		{Name: "media.cache", Concurrency: 1, Handlers: mediacache.Purges(s.cache), Draining: true},
	}
}

// chargeAndCatchUp is charge for a gateway whose subgraphs are in its process. They are about to read
// copies, which must show every write that any process has acknowledged.
func (a *App) chargeAndCatchUp(ctx context.Context, usage gateway.Usage, header http.Header) error {
	if err := a.charge(ctx, usage, header); err != nil {
		return err
	}
	return a.stores.cache.CatchUp(ctx)
}

// caughtUp does as much for a subgraph that is asked over HTTP.
func (a *App) caughtUp(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if a.stores.cache.CatchUp(r.Context()) == nil {
			next.ServeHTTP(w, r)
		}
	})
}
