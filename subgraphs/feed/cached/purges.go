package cached

import (
	"context"
	"errors"
	"slices"

	"tidings/internal/cache"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/subgraphs/feed"
)

// The kinds of cache.Facts, and what each is kept under. Purges name them to other processes.
const (
	countsKind   id.Kind = "tally"    // A post.
	partKind     id.Kind = "reaction" // A partID.
	repostsKind  id.Kind = "reposts"  // A post.
	holderKind   id.Kind = "holder"   // Media.
	recentKind   id.Kind = "recent"   // An account or a channel.
	unpushedKind id.Kind = "unpushed" // An account.
	logKind      id.Kind = "log"      // headID or tailID.
)

func postKeys(p events.PostChanged) []cache.Key {
	return slices.Concat(cache.Keys(recentKind, p.AuthorID), cache.Keys(recentKind, p.Channels...), cache.Keys(countsKind, p.ReplyToID), cache.Keys(holderKind, p.MediaIDs...))
}

func reactionKeys(r feed.Reaction) []cache.Key {
	keys := []cache.Key{{Kind: countsKind, ID: r.PostID}, {Kind: partKind, ID: partID(r.UserID, r.PostID)}}
	switch r.Kind {
	case feed.Like:
		return keys
	case feed.Repost:
		return append(keys, cache.Key{Kind: repostsKind, ID: r.PostID}, cache.Key{Kind: recentKind, ID: r.UserID})
	default:
		return nil
	}
}

// Purges returns the handlers that purge what each event has changed, in case its writer has not.
func Purges(c *cache.Cache) []events.Handler {
	return []events.Handler{
		events.On(func(ctx context.Context, event events.Event, post events.PostChanged) error {
			err := c.Forget(ctx, postKeys(post)...)
			if event.Version == 1 {
				return err // A new post has no older copy.
			}
			return errors.Join(err, c.Purge(ctx, id.Post, post.PostID))
		}),
		events.On(func(ctx context.Context, _ events.Event, post events.PostModerated) error {
			return c.Purge(ctx, id.Post, post.PostID)
		}),
		events.On(func(ctx context.Context, _ events.Event, r events.RepostChanged) error {
			return c.Forget(ctx, reactionKeys(feed.Reaction{Kind: feed.Repost, PostID: r.PostID, UserID: r.UserID})...)
		}),
	}
}

// forget follows a write, even one that has failed, since that may have committed. The cache makes up for its own failure.
func (s store) forget(ctx context.Context, keys []cache.Key) { _ = s.cache.Forget(ctx, keys...) }

// forgetting is forget for a worker's write, which is tried again unless both have succeeded.
func (s store) forgetting(ctx context.Context, written error, keys []cache.Key) error {
	return errors.Join(written, s.cache.Forget(ctx, keys...))
}
