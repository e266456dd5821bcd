package search

import (
	"context"

	"tidings/internal/id"
	"tidings/internal/page"
)

// Index is a search engine. It compares terms exactly and analyses nothing. A term is at most 240
// bytes long, and the only ASCII in it is lower-case letters, digits, _, # and *.
//
// A put keeps the document unless the index holds a higher version of it. An equal version replaces
// it, which is how a reindex brings in a change of analysis.
type Index interface {
	PutPosts(ctx context.Context, posts []PostDocument) error
	PutProfiles(ctx context.Context, profiles []ProfileDocument) error
	// Erase removes some of the documents of an account and its posts, and reports whether more may remain.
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
	Tags         []string // Of hashtags and filters. Only PostQuery.Tags matches them.
}

// PostQuery matches the posts that have all its phrases and tags, of which there is at least one.
type PostQuery struct {
	Phrases []Phrase
	Tags    []string
	Before  id.ID // Only lower IDs, unless it is empty.
	Limit   int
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
	Limit           int
}
