package cached

import (
	"context"

	"tidings/internal/cache"
	"tidings/internal/id"
	"tidings/subgraphs/feed"
)

// Log returns the log that streams must read when posts are cached. A stream can find a revision in
// the log before the purge arrives, and it reports each revision only once. So this process stops
// trusting its copy of a post as soon as a stream learns that the post was revised.
func Log(inner feed.Log, c *cache.Cache) feed.Log { return log{inner, c} }

type log struct {
	feed.Log
	cache *cache.Cache
}

func (l log) Read(ctx context.Context, actors []id.ID, after, upTo int64, limit int) ([]feed.Change, error) {
	changes, err := l.Log.Read(ctx, actors, after, upTo, limit)
	for _, change := range changes {
		if change.Kind == feed.Revised || change.Kind == feed.Restored {
			l.cache.Doubt(id.Post, change.PostID)
		}
	}
	return changes, err
}
