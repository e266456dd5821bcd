package feed

import (
	"context"
	"errors"
	"strings"

	"tidings/internal/emoji"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
)

// ErrTooMany is the refusal of ReactionStore.AddEmoji and ReactionStore.Pin.
var ErrTooMany = errors.New("the account is at its limit")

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

	// AddEmoji is React for an emoji, of which an account has at most so many on a post. With the first
	// it gives AnyEmoji, at the position of the event's ID, and only then commits the event.
	AddEmoji(ctx context.Context, reaction Reaction, most int, event events.Event) error
	// RemoveEmoji is Withdraw for an emoji. With the last it withdraws AnyEmoji, and only then commits the event.
	RemoveEmoji(ctx context.Context, reaction Reaction, event events.Event) (bool, error)
	// EmojiTallies counts each emoji on the posts, in any order.
	EmojiTallies(ctx context.Context, viewer id.ID, posts []id.ID) (map[id.ID][]EmojiTally, error)

	// Pin is React for a pin, of which an account has at most so many. It first drops those of deleted posts.
	Pin(ctx context.Context, reaction Reaction, most int, event events.Event) error
	// Kept is a page.Source of the posts that accounts have bookmarked, or pinned, highest position first.
	Kept(ctx context.Context, kind ReactionKind, queries []page.Query) ([][]page.Entry, error)
	// Giving tells, by post, which of the reactions are being given.
	Giving(ctx context.Context, reactions []Reaction) (map[id.ID]bool, error)

	// Recount puts the posts' counts right while writes go on, and returns how many were wrong.
	Recount(ctx context.Context, posts []id.ID) (int, error)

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
	// AnyEmoji is given for as long as an account has any emoji on a post.
	AnyEmoji ReactionKind = "emoji"
	Bookmark ReactionKind = "bookmark"
	Pin      ReactionKind = "pin"
)

// EmojiPrefix starts the kind of each emoji.
const EmojiPrefix = "emoji:"

// EmojiKind returns the kind of reaction that an emoji is.
func EmojiKind(e emoji.Emoji) ReactionKind { return ReactionKind(EmojiPrefix + e) }

// Emoji returns the emoji that the kind is, and whether it is one.
func (k ReactionKind) Emoji() (emoji.Emoji, bool) {
	if e, ok := strings.CutPrefix(string(k), EmojiPrefix); ok {
		return emoji.Emoji(e), true
	}
	return "", false
}

// Counted reports whether a post keeps a count of the kind.
func (k ReactionKind) Counted() bool {
	_, isEmoji := k.Emoji()
	return k == Like || k == Repost || isEmoji
}

// Reaction is one thing that an account has done with a post. A withdrawn one keeps its version, so that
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

// EmojiTally is how many accounts have given a post one emoji, as one viewer sees it.
type EmojiTally struct {
	Which         emoji.Emoji
	Count         int
	ViewerReacted bool
}

// Emoji returns it as it is shown.
func (t EmojiTally) Emoji() string { return t.Which.Qualified() }
