package feed

import (
	"slices"
	"strings"
	"time"

	"tidings/internal/events"
	"tidings/internal/id"
)

// Post is something that an account has published. A deleted one loses its text and hashtags and
// keeps the rest, so that only those who could see it are told that it has gone.
type Post struct {
	ID             id.ID
	AuthorID       id.ID
	Text           string
	ContentWarning string
	Visibility     Visibility
	Hashtags       []string
	MentionIDs     []id.ID
	MediaIDs       []id.ID
	ReplyTo        Reference
	Quote          Reference
	Deleted        bool
	TakenDown      bool
	Version        int64
	Tally          // Filled in for a viewer, and not stored with the post.
}

// Reference points at another post. The zero Reference points at none.
type Reference struct {
	PostID, AuthorID id.ID
}

// CreatedAt returns when the post was published.
func (p *Post) CreatedAt() time.Time { return p.ID.Time() }

// Words returns all that the author wrote, a part on each line.
func (p *Post) Words() string {
	return strings.Join(slices.DeleteFunc([]string{p.Text, p.ContentWarning}, func(part string) bool { return part == "" }), "\n")
}

// IsEntity marks a federation entity.
func (Post) IsEntity() {}

func (p *Post) changed() events.PostChanged {
	return events.PostChanged{
		PostID: p.ID, AuthorID: p.AuthorID, Deleted: p.Deleted, MentionIDs: p.MentionIDs, MediaIDs: p.MediaIDs,
		ReplyToAuthorID: p.ReplyTo.AuthorID, QuoteAuthorID: p.Quote.AuthorID, Channels: p.Channels(),
	}
}

// Account is an account as this subgraph knows it.
type Account struct {
	ID id.ID
}

// IsEntity marks a federation entity.
func (Account) IsEntity() {}
