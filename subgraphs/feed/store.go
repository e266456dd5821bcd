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
	ActivityStore
	ReactionStore
	PersonalStore
	EditStore
	ThreadStore
	PollStore
	RankingStore
	TopicStore

	// CreatePost adds the post and returns its ID, unless its author has used the idempotency key
	// before: then it returns that post's ID. An empty key is none.
	CreatePost(ctx context.Context, post *Post, key string, event events.Event) (id.ID, error)
	// PostByKey returns the post that the author made with an idempotency key, or the empty ID.
	PostByKey(ctx context.Context, author id.ID, key string) (id.ID, error)
	// DeletePost marks a post as deleted, erases its words and earlier versions, and takes it out of lists.
	DeletePost(ctx context.Context, post id.ID, event events.Event) error

	// Posts returns the posts that exist, deleted ones too, as values whose fields the caller may set.
	Posts(ctx context.Context, ids []id.ID) ([]*Post, error)
	// Attachments returns the post, deleted or not, that each media is attached to.
	Attachments(ctx context.Context, media []id.ID) (map[id.ID]id.ID, error)
	// Scan returns post IDs above after, deleted ones too, in ascending order.
	Scan(ctx context.Context, after id.ID, limit int) ([]id.ID, error)

	// These are each a page.Source, highest position first.
	PostsBy(ctx context.Context, queries []page.Query) ([][]page.Entry, error)
	Replies(ctx context.Context, queries []page.Query) ([][]page.Entry, error)
}
