// Package moderation owns reports, what moderators do about them, the log of that, and who may sign up.
package moderation

import (
	"context"
	"time"

	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/subgraphs/users"
)

// Post is a post that has not been deleted, whoever may see it.
type Post struct {
	ID, AuthorID id.ID
	Text         string
	MediaIDs     []id.ID
	TakenDown    bool

	ContentWarning               string
	PollOptions, EarlierVersions []string
}

// Posts is what moderation asks of the feed subgraph.
type Posts interface {
	// Visible tells which of the posts the viewer may see.
	Visible(ctx context.Context, viewer auth.Viewer, ids []id.ID) (map[id.ID]bool, error)
	// Review returns the posts that exist, whoever is asking.
	Review(ctx context.Context, ids []id.ID) (map[id.ID]*Post, error)
	SetTakenDown(ctx context.Context, post id.ID, down bool) error
}

// Photo is a picture as one moderator can fetch it.
type Photo struct {
	URL           string
	Width, Height int
	AltText       *string
}

// Photos is what moderation asks of the media subgraph.
type Photos interface {
	// Review returns the media that are ready, whoever may see them, with URLs for the reviewer.
	Review(ctx context.Context, reviewer id.ID, ids []id.ID) (map[id.ID]*Photo, error)
}

// Deps is what a Service needs.
type Deps struct {
	Store  Store
	Users  *users.Service
	Posts  Posts
	Photos Photos
	Mode   Mode
	IDs    *id.Source
	Now    func() time.Time
}

// Service holds the rules of moderation.
type Service struct{ deps Deps }

// New returns a Service.
func New(deps Deps) *Service { return &Service{deps} }
