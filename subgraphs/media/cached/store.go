// Package cached owns the caching of what is known of uploads.
package cached

import (
	"context"

	"tidings/internal/cache"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/subgraphs/media"
)

// Store returns the store with its media cached, once that is processed. So whoever hears that media
// is ready, in whatever process, cannot then find a copy that says otherwise.
func Store(inner media.Store, c *cache.Cache) media.Store {
	return store{inner, cache.Table[media.Media]{
		Cache: c, Kind: id.Media, Format: 2, Load: inner.Media,
		Skip: func(m *media.Media) bool { return m.Status == media.Processing },
	}}
}

type store struct {
	media.Store
	table cache.Table[media.Media]
}

func (s store) Finish(ctx context.Context, mediaID id.ID, content media.Content, event events.Event) (bool, error) {
	defer s.table.Changed(ctx, mediaID)
	return s.Store.Finish(ctx, mediaID, content, event)
}

func (s store) SetAltText(ctx context.Context, mediaID id.ID, altText *string, event events.Event) error {
	defer s.table.Changed(ctx, mediaID)
	return s.Store.SetAltText(ctx, mediaID, altText, event)
}

// Delete has no event of its own. It runs in a handler, which runs again if its process dies.
func (s store) Delete(ctx context.Context, ids []id.ID) error {
	err := s.Store.Delete(ctx, ids)
	_ = s.table.Cache.Purge(ctx, id.Media, ids...) // The cache makes up for a failure.
	return err
}

func (s store) Media(ctx context.Context, ids []id.ID) (map[id.ID]*media.Media, error) {
	return s.table.Get(ctx, ids)
}

// Purges returns the handlers that purge changed media, in case its writer has not.
func Purges(c *cache.Cache) []events.Handler {
	return []events.Handler{
		events.On(func(ctx context.Context, _ events.Event, changed events.MediaChanged) error {
			return c.Purge(ctx, id.Media, changed.MediaID)
		}),
	}
}
