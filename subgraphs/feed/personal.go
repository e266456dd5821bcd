package feed

import (
	"context"

	"tidings/internal/id"
	"tidings/internal/page"
)

// Erased is what a reply or a quote refers to once its post's account has been erased. No post has this ID.
const Erased id.ID = "pst_erased"

// PersonalStore is the part of a Store that exports and erases one account's data. Its writes commit
// no events, and can be repeated. It reaches the Log too, which lives with the posts.
type PersonalStore interface {
	// ReactionsBy returns the reactions of the query's owner, withdrawn ones too, highest position first.
	ReactionsBy(ctx context.Context, query page.Query) ([]Given, error)
	// ReactionsTo returns some of the reactions to the posts, withdrawn ones too.
	ReactionsTo(ctx context.Context, posts []id.ID, limit int) ([]Given, error)
	// Authored returns some of an account's posts, deleted ones too.
	Authored(ctx context.Context, account id.ID, limit int) ([]id.ID, error)
	// Referring returns some of the posts that answer, quote or mention an account, deleted ones too.
	Referring(ctx context.Context, account id.ID, limit int) ([]id.ID, error)

	// EraseReactions removes reactions, and takes them out of tallies and activity.
	EraseReactions(ctx context.Context, reactions []Given) error
	// Detach takes an account out of the posts' mentions, and has their references to its posts name Erased.
	Detach(ctx context.Context, account id.ID, posts []id.ID) error
	// ErasePosts removes posts that nothing reacts or refers to, with their attachments and their places in lists.
	ErasePosts(ctx context.Context, posts []id.ID) error
	// EraseChanges takes an actor's changes to a post out of the Log, whose head stays as it is.
	EraseChanges(ctx context.Context, actor, post id.ID) error
	// EraseAccount removes the rest: all an account's changes, its idempotency keys and its being pulled.
	EraseAccount(ctx context.Context, account id.ID) error
}

// Given is a reaction as it is stored.
type Given struct {
	Reaction
	Active bool
}

// Dropper is the part of Timelines that erases.
type Dropper interface {
	// Drop forgets the readers' timelines.
	Drop(ctx context.Context, readers []id.ID) error
}
