package search

import (
	"context"
	"time"

	"tidings/internal/id"
	"tidings/internal/page"
)

// Index is a search engine. It compares terms exactly and analyses nothing. A term is at most 240
// bytes long, and the only ASCII in it is lower-case letters, digits, _, # and *.
//
// A put keeps the document unless the index holds a higher version of it. An equal version replaces
// it, which is how a reindex brings in a change of analysis.
type Index interface {
	UseIndex

	PutPosts(ctx context.Context, posts []PostDocument) error
	PutProfiles(ctx context.Context, profiles []ProfileDocument) error
	// Erase removes some of the documents of an account and its posts, and the uses of which it is the actor or the
	// recipient. It reports whether more may remain.
	Erase(ctx context.Context, account id.ID) (more bool, err error)
	// Compact rewrites the index without the terms of removed documents, which it keeps until then.
	Compact(ctx context.Context) error

	// FindPosts returns the IDs of matching posts in descending order.
	FindPosts(ctx context.Context, query PostQuery) ([]id.ID, error)
	// FindProfiles returns matching accounts in ascending byte order of their handles, which are
	// the entries' positions.
	FindProfiles(ctx context.Context, query ProfileQuery) ([]page.Entry, error)
}

// Phrase is one or more terms that a document must hold side by side, in this order.
type Phrase []string

// PostDocument is an analysed post. A deleted one has neither terms nor tags: it matches nothing,
// and its version keeps an older put from bringing it back.
type PostDocument struct {
	ID, AuthorID id.ID
	Version      int64
	Terms        []string // In the order of the text, and then of each aside and alt text.
	Tags         []string // Of hashtags and filters. No phrase matches them.
}

// PostQuery matches the posts that meet all its conditions. An empty one is no condition, so a query
// with no phrase or tag can match a deleted post.
type PostQuery struct {
	Phrases, NotPhrases []Phrase
	Tags, NotTags       []string
	AnyTag              []string // At least one of these.
	Authors, NotAuthors []id.ID
	From, Before        id.ID // The lowest ID, and one above the highest.
	Limit               int
}

// ProfileDocument is an analysed profile.
type ProfileDocument struct {
	ID      id.ID
	Version int64
	Handle  string // Its text.HandleKey.
	Terms   []string
}

// ProfileQuery matches the profiles that meet all its conditions. An empty one is no condition.
type ProfileQuery struct {
	Phrases         []Phrase
	HandlePrefix    string
	NotHandlePrefix string
	AfterHandle     string
	Among, NotAmong []id.ID
	Limit           int
}

// UseIndex counts the accounts that use hashtags and respond to posts.
type UseIndex interface {
	// PutUses keeps each use unless the index holds a higher version under its key.
	PutUses(ctx context.Context, uses []Use) error
	// DropUses removes all of an account's, even those put a moment ago.
	DropUses(ctx context.Context, actor id.ID) error
	// SweepUses removes those from before a time that are not lasting.
	SweepUses(ctx context.Context, before time.Time) error
	// Tally returns the subjects that most accounts have used, and among equals the lowest first.
	Tally(ctx context.Context, query TallyQuery) ([]Tally, error)
}

// Use is one public act: a post's hashtags, or a response to a post. One that is undone or hidden has no subjects.
type Use struct {
	Key             string // It has only one actor.
	ActorID, PostID id.ID
	RecipientID     id.ID    // The author of the post that it responds to, if any.
	Subjects        []string // Hashtags, which start with #, and the IDs of posts.
	At              time.Time
	Lasting         bool
	Version         int64
}

// TallyQuery asks for the subjects that start with a prefix, and counts their uses from a time on.
type TallyQuery struct {
	Prefix string
	Since  time.Time
	Limit  int
}

// Tally is how many distinct accounts have used a subject, with the lowest and highest PostID of those uses.
type Tally struct {
	Subject     string
	Accounts    int
	First, Last id.ID
}
