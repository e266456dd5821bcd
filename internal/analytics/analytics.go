// Package analytics owns the archive of activity: gzipped JSON Lines in the blob store, a folder a day.
// A line holds no text and no ID, only pseudonyms, so an account's erasure has nothing to remove from it.
package analytics

import (
	"context"
	"sync"
	"time"

	"tidings/internal/blob"
	"tidings/internal/events"
	"tidings/internal/id"
)

// Deps is what an Archive needs.
type Deps struct {
	Blobs blob.Store
	// Key makes the pseudonyms.
	Key []byte
	// Published returns those of the posts that are for everyone or for all their author's followers.
	Published func(context.Context, []id.ID) (map[id.ID]bool, error)
	// Days is how long a day's files are kept once it has ended. With 0 the archive is off.
	Days int
	// Delay is the longest that an act waits for others to share its file.
	Delay time.Duration
	Now   func() time.Time
}

// Archive writes a site's activity, and removes it when it is old.
type Archive struct {
	deps Deps

	mu      sync.Mutex
	filling *batch
	swept   time.Time // No day before this is left.
}

// New returns an Archive.
func New(deps Deps) *Archive { return &Archive{deps: deps} }

// Consumer names all that is archived. Blocks, mutes, bookmarks, lists, requests to follow and
// whatever concerns a login are private, and must stay out of it.
func (a *Archive) Consumer() events.Consumer {
	return events.Consumer{Name: "analytics.archive", Concurrency: batchSize, Draining: a.deps.Days == 0, Handlers: []events.Handler{
		events.On(a.onUser), events.On(a.onPost), events.On(a.onFollow),
		events.On(func(ctx context.Context, event events.Event, closed events.AccountClosed) error {
			return a.add(ctx, act{event: event, kind: "account.deleted", actor: closed.UserID})
		}),
		onReaction[events.LikeChanged](a, "like"),
		onReaction[events.RepostChanged](a, "repost"),
		onReaction[events.EmojiChanged](a, "emoji"),
	}}
}

func (a *Archive) onUser(ctx context.Context, event events.Event, user events.UserChanged) error {
	if event.Version != 1 {
		return nil // A later change may be a password's.
	}
	return a.add(ctx, act{event: event, kind: "account.created", actor: user.UserID})
}

func (a *Archive) onPost(ctx context.Context, event events.Event, post events.PostChanged) error {
	done := act{event: event, actor: post.AuthorID, post: post.PostID}
	switch {
	case post.Deleted:
		done.kind = "post.deleted"
	case post.Edited:
		done.kind = "post.edited"
	default:
		done.kind, done.shape = "post.created", shape{Reply: post.ReplyToAuthorID != "", Quote: post.QuoteAuthorID != "", Media: len(post.MediaIDs)}
	}
	return a.add(ctx, done)
}

func (a *Archive) onFollow(ctx context.Context, event events.Event, follow events.FollowChanged) error {
	return a.add(ctx, act{event: event, kind: toggled("follow", follow.Active), actor: follow.FollowerID, account: follow.FolloweeID})
}

type reaction interface {
	events.Payload
	events.LikeChanged | events.RepostChanged | events.EmojiChanged
}

func onReaction[R reaction](a *Archive, noun string) events.Handler {
	return events.On(func(ctx context.Context, event events.Event, payload R) error {
		r := events.Reaction(payload)
		return a.add(ctx, act{event: event, kind: toggled(noun, r.Active), actor: r.UserID, account: r.AuthorID, post: r.PostID})
	})
}

func toggled(noun string, active bool) string {
	if active {
		return noun + ".added"
	}
	return noun + ".removed"
}
