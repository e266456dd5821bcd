package feed

import (
	"slices"
	"strings"
	"time"

	"tidings/internal/events"
	"tidings/internal/id"
)

// Post is something that an account has published. A deleted one loses its words and keeps the
// rest, so that only those who could see it are told that it has gone.
type Post struct {
	ID             id.ID
	AuthorID       id.ID
	Text           string
	ContentWarning string
	Language       string
	Visibility     Visibility
	ListID         id.ID     // The audience, if the visibility is Listed.
	ReplyRule      ReplyRule // That of its thread. Empty is AnyoneReplies.
	Hashtags       []string
	MentionIDs     []id.ID
	MediaIDs       []id.ID
	Poll           *Poll
	ReplyTo        Reference
	Quote          Reference
	Edits          int
	EditedAt       *time.Time
	Deleted        bool
	TakenDown      bool
	Version        int64

	// These are filled in for a viewer, and not stored with the post.
	Tally
	authorIsPrivate bool
}

// Reference points at another post. The zero Reference points at none.
type Reference struct {
	PostID, AuthorID id.ID
}

// CreatedAt returns when the post was published.
func (p *Post) CreatedAt() time.Time { return p.ID.Time() }

// IsPublic reports whether everyone may see a post that has been judged, which also depends on its author.
func (p *Post) IsPublic() bool { return p.Visibility == Public && !p.authorIsPrivate }

// PollOptions returns nil for a post that has no poll.
func (p *Post) PollOptions() []string {
	if p.Poll == nil {
		return nil
	}
	return p.Poll.Options
}

// Words returns all that the author wrote, a part on each line.
func (p *Post) Words() string {
	return lines(append([]string{p.Text, p.ContentWarning}, p.PollOptions()...)...)
}

func lines(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}

// IsEntity marks a federation entity.
func (Post) IsEntity() {}

// Changed returns what an event says of the post.
func (p *Post) Changed() events.PostChanged {
	return events.PostChanged{
		PostID: p.ID, AuthorID: p.AuthorID, Deleted: p.Deleted, MentionIDs: p.MentionIDs, MediaIDs: p.MediaIDs,
		ReplyToID: p.ReplyTo.PostID, ReplyToAuthorID: p.ReplyTo.AuthorID, QuoteAuthorID: p.Quote.AuthorID, Channels: p.Channels(),
	}
}

func idsWhere(posts []*Post, holds func(*Post) bool) (ids []id.ID) {
	for _, post := range posts {
		if holds(post) {
			ids = append(ids, post.ID)
		}
	}
	return id.Unique(ids)
}

// Account is an account as this subgraph knows it.
type Account struct {
	ID id.ID
}

// IsEntity marks a federation entity.
func (Account) IsEntity() {}
