// Package search owns finding posts, accounts and hashtags, and trends. It parses queries and analyses text itself, so an
// engine only ever matches terms, and every engine gives the same answers.
package search

import (
	"context"
	"sync"
	"time"

	"tidings/internal/auth"
	"tidings/internal/batch"
	"tidings/internal/id"
	"tidings/internal/relation"
	"tidings/internal/vault"
)

// Post is what is indexed of a post.
type Post struct {
	ID, AuthorID id.ID
	Text         string
	Asides       []string // Its content warning and its poll's options.
	Hashtags     []string // As typed, without the #.
	Language     string
	ReplyTo      Reference
	Quote        Reference
	Version      int64
	Deleted      bool
	MediaIDs     []id.ID
}

// Reference names a post, or with its zero value none.
type Reference struct{ PostID, AuthorID id.ID }

// Media is what is indexed of an upload. A zero field is unknown, or does not apply.
type Media struct {
	AltText         string
	Kind            string // A value of the MediaKind enum.
	Width, Height   int
	DurationSeconds float64
	Colour          string // The dominant one, as #rrggbb.
	Version         int64
}

// Profile is what is indexed of an account.
type Profile struct {
	ID                  id.ID
	Handle, DisplayName string
	Version             int64
}

// Posts is what this subgraph asks of the feed subgraph.
type Posts interface {
	// Visible tells which of the posts the viewer may see.
	Visible(ctx context.Context, viewer auth.Viewer, ids []id.ID) (map[id.ID]bool, error)
	// Read returns the posts as they are now, deleted ones included.
	Read(ctx context.Context, ids []id.ID) ([]Post, error)
	// LatestPublic returns an account's newest posts of those that anyone may see.
	LatestPublic(ctx context.Context, author id.ID, limit int) ([]Post, error)
	// Scan returns post IDs above after, in ascending order, deleted ones included.
	Scan(ctx context.Context, after id.ID, limit int) ([]id.ID, error)
}

// Attachments is what this subgraph asks about the media of posts.
type Attachments interface {
	// Media returns those of the media that exist, as they are now.
	Media(ctx context.Context, ids []id.ID) (map[id.ID]Media, error)
	// Holders returns the post that each media is attached to. It leaves out media that has none.
	Holders(ctx context.Context, media []id.ID) (map[id.ID]id.ID, error)
	// Indexed follows the write that a change of media causes. That event names no account, so nothing
	// else would notice if the author had been erased in the meantime.
	Indexed(ctx context.Context, author id.ID) error
}

// Profiles is what this subgraph asks of the users subgraph.
type Profiles interface {
	// Read returns the profiles as they are now.
	Read(ctx context.Context, ids []id.ID) ([]Profile, error)
	// Resolve returns the accounts that have the handles, by text.HandleKey.
	Resolve(ctx context.Context, handles []string) (map[string]id.ID, error)
	// Scan returns account IDs above after, in ascending order.
	Scan(ctx context.Context, after id.ID, limit int) ([]id.ID, error)
}

// Graph is what this subgraph asks of the social subgraph.
type Graph interface {
	relation.Reader
	Interests(ctx context.Context, user id.ID) (relation.Interests, error)
}

// Deps is what a Service needs.
type Deps struct {
	Index       Index
	Posts       Posts
	Profiles    Profiles
	Graph       Graph
	Attachments Attachments // Nil if media is not indexed.
	Cursors     *vault.Vault
	TrendWindow time.Duration
	Now         func() time.Time
}

// Service holds the rules of search.
type Service struct {
	deps   Deps
	charts sync.Map // A *chart for each prefix.

	// Events that are handled at once share their reads, and their write to the index.
	posts, profiles *batch.Writer[id.ID]
	reactions       *batch.Writer[Use]
}

// New returns a Service.
func New(deps Deps) *Service {
	s := &Service{deps: deps}
	s.posts, s.profiles, s.reactions = batch.New(s.indexPosts), batch.New(s.indexProfiles), batch.New(s.countLatest)
	return s
}

func (s *Service) interests(ctx context.Context, viewer auth.Viewer) (relation.Interests, error) {
	if !viewer.SignedIn() {
		return relation.Interests{}, nil
	}
	return s.deps.Graph.Interests(ctx, viewer.UserID)
}
