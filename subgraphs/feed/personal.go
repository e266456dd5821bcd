package feed

import (
	"context"

	"tidings/internal/id"
)

// Erased is what a reply or a quote refers to once its post's account has been erased. No post has this ID.
const Erased id.ID = "pst_erased"

// PersonalStore is the part of a Store that exports and erases one account's data. Its writes commit
// no events, and can be repeated. It reaches the Log too, which lives with the posts.
type PersonalStore interface {
	// Authored returns some of an account's posts, deleted ones too.
	Authored(ctx context.Context, account id.ID, limit int) ([]id.ID, error)
	// Referring returns some of the posts that answer, quote or mention an account, deleted ones too.
	Referring(ctx context.Context, account id.ID, limit int) ([]id.ID, error)

	// Detach takes an account out of the posts' mentions, and has their references to its posts name Erased.
	// A reply keeps its place in its thread.
	Detach(ctx context.Context, account id.ID, posts []id.ID) error
	// ErasePosts removes posts that nothing reacts or refers to, with their attachments, earlier
	// versions, votes and places in lists. In its thread, what hung from one then hangs from its parent.
	ErasePosts(ctx context.Context, posts []id.ID) error
}
