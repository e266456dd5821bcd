package app

import (
	"context"
	"time"

	"tidings/internal/analytics"
	"tidings/internal/id"
	"tidings/internal/secrets"
	"tidings/subgraphs/feed"
)

// commandDelay replaces --analytics-delay in a command, which waits for its events to be handled.
const commandDelay = 100 * time.Millisecond

func (a *App) linkAnalytics() *analytics.Archive {
	return analytics.New(analytics.Deps{
		Blobs: a.stores.blobs, Key: a.secrets.Key(secrets.Pseudonyms), Published: a.published,
		Days: a.config.Analytics.Days, Delay: a.config.Analytics.Delay, Now: a.Now,
	})
}

// published leaves out posts to chosen readers, whose very likes would tell who those are.
func (a *App) published(ctx context.Context, ids []id.ID) (map[id.ID]bool, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	posts, err := a.stores.feed.Posts(ctx, ids)
	published := map[id.ID]bool{}
	for _, post := range posts {
		published[post.ID] = post.Visibility == feed.Public || post.Visibility == feed.Followers
	}
	return published, err
}
