package feed

import (
	"context"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
)

// ReactionStore is the part of a Store that keeps what accounts do with posts.
type ReactionStore interface {
	// React gives a reaction, which keeps its first position until it is withdrawn.
	React(ctx context.Context, reaction Reaction, event events.Event) error
	// Withdraw takes a reaction back, and reports whether the account has ever given it.
	Withdraw(ctx context.Context, reaction Reaction, event events.Event) (bool, error)
	// Tallies counts reactions, and the replies that are public and not deleted. It may leave out a
	// post that has none.
	Tallies(ctx context.Context, viewer id.ID, posts []id.ID) (map[id.ID]Tally, error)
	// Reactors is a page.Source, highest position first.
	Reactors(ctx context.Context, kind ReactionKind, queries []page.Query) ([][]page.Entry, error)

	// ReactionsBy returns the reactions of the query's owner, withdrawn ones too, highest position first.
	ReactionsBy(ctx context.Context, query page.Query) ([]Given, error)
	// ReactionsTo returns some of the reactions to the posts, withdrawn ones too.
	ReactionsTo(ctx context.Context, posts []id.ID, limit int) ([]Given, error)
	// EraseReactions removes reactions, and takes them out of tallies and activity.
	EraseReactions(ctx context.Context, reactions []Given) error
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

// Given is a reaction as it is stored.
type Given struct {
	Reaction
	Active bool
}

// Tally is the response to a post, as one viewer sees it.
type Tally struct {
	LikeCount, RepostCount, ReplyCount int
	ViewerLiked, ViewerReposted        bool
}
