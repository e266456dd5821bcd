package feed

import (
	"context"
	"errors"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
)

// ErrMediaTaken is the refusal of Store.CreatePost.
var ErrMediaTaken = errors.New("media is attached to another post")

// Store keeps posts and reactions. A write that changes something commits its event with it, at
// the entity's new version, which starts at 1. A post's position in every list is the key of its ID.
type Store interface {
	PersonalStore

	// CreatePost adds the post and returns its ID, unless its author has used the idempotency key
	// before: then it returns that post's ID. An empty key is none.
	CreatePost(ctx context.Context, post *Post, key string, event events.Event) (id.ID, error)
	// PostByKey returns the post that the author made with an idempotency key, or the empty ID.
	PostByKey(ctx context.Context, author id.ID, key string) (id.ID, error)
	// DeletePost marks a post as deleted, erases its text and hashtags, and takes it out of lists.
	DeletePost(ctx context.Context, post id.ID, event events.Event) error
	// React gives a reaction, which keeps its first position until it is withdrawn.
	React(ctx context.Context, reaction Reaction, event events.Event) error
	// Withdraw takes a reaction back, and reports whether the account has ever given it.
	Withdraw(ctx context.Context, reaction Reaction, event events.Event) (bool, error)

	// Posts returns the posts that exist, deleted ones too, as values that the caller may change.
	Posts(ctx context.Context, ids []id.ID) ([]*Post, error)
	// Tallies counts reactions, and the replies that are public and not deleted. It may leave out a
	// post that has none.
	Tallies(ctx context.Context, viewer id.ID, posts []id.ID) (map[id.ID]Tally, error)
	// Attachments returns the post, deleted or not, that each media is attached to.
	Attachments(ctx context.Context, media []id.ID) (map[id.ID]id.ID, error)
	// Scan returns post IDs above after, deleted ones too, in ascending order.
	Scan(ctx context.Context, after id.ID, limit int) ([]id.ID, error)

	// These are each a page.Source, highest position first.
	PostsBy(ctx context.Context, queries []page.Query) ([][]page.Entry, error)
	Replies(ctx context.Context, queries []page.Query) ([][]page.Entry, error)
	Reactors(ctx context.Context, kind ReactionKind, queries []page.Query) ([][]page.Entry, error)

	// Activity merges the posts and reposts of some accounts. Each entry refers to a post.
	Activity(ctx context.Context, accounts []id.ID, span Span) ([]page.Entry, error)
	// LatestReposts returns the last repost of each post by one of the accounts, at or below the
	// position upTo, or at any position if that is empty. Each entry refers to the account.
	LatestReposts(ctx context.Context, posts, accounts []id.ID, upTo string) (map[id.ID]page.Entry, error)
	// MarkPulled records for good that an account's activity is not pushed to timelines.
	MarkPulled(ctx context.Context, account id.ID) error
	// Pulled returns those of the accounts that are so marked.
	Pulled(ctx context.Context, accounts []id.ID) ([]id.ID, error)
}

// Span is a stretch of a merged list.
type Span struct {
	After     string // Start past this position; empty for the start.
	Ascending bool   // Lowest position first, instead of highest.
	Limit     int
}

// ReactionKind is stored with each reaction.
type ReactionKind string

// The kinds of reaction.
const (
	Like   ReactionKind = "like"
	Repost ReactionKind = "repost"
)

// Reaction is one account's like or repost of a post. A withdrawn one keeps its version, so that
// giving it again carries on from there.
type Reaction struct {
	Kind           ReactionKind
	PostID, UserID id.ID
	Position       string
}
