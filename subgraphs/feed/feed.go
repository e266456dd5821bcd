// Package feed owns posts, the reactions to them, who may see them, and the home feed with its
// live stream.
//
// A post travels through create.go, the store's outbox, fanout.go, the Log and stream.go. Readers
// who page instead of listening come in through home.go.
package feed

import (
	"context"
	"log/slog"
	"time"

	"tidings/internal/bus"
	"tidings/internal/id"
	"tidings/internal/relation"
)

// Graph is what this subgraph asks of the social subgraph.
type Graph interface {
	relation.Reader
	// Followees returns every account that the user follows, and a version that rises whenever they change.
	Followees(ctx context.Context, user id.ID) ([]id.ID, int64, error)
	// Audience returns up to limit of an account's followers.
	Audience(ctx context.Context, account id.ID, limit int) ([]id.ID, error)
}

// Directory is what this subgraph asks of the users subgraph.
type Directory interface {
	// Resolve returns the accounts that have the handles, by text.HandleKey.
	Resolve(ctx context.Context, handles []string) (map[string]id.ID, error)
}

// Uploads is what this subgraph asks of the media subgraph.
type Uploads interface {
	// CheckUsable refuses, naming the field, any media that is not the owner's to show.
	CheckUsable(ctx context.Context, owner id.ID, field string, media []id.ID) error
}

// Settings tune the home feed.
type Settings struct {
	// PushLimit is the most followers whose timelines an author's posts are pushed to. Past it,
	// readers pull that author's posts.
	PushLimit int
	// TimelineLength is how many entries a cached timeline holds.
	TimelineLength int
	// A stream replays changes up to ReplayAge old, and up to ReplayEvents of them.
	ReplayAge    time.Duration
	ReplayEvents int
}

// Deps is what a Service needs.
type Deps struct {
	Store     Store
	TakeDowns TakeDownStore
	Changes   Log
	Timelines Timelines
	Graph     Graph
	Directory Directory
	Absentees relation.Absentees
	Uploads   Uploads
	Bus       bus.Bus
	Settings  Settings
	IDs       *id.Source
	Now       func() time.Time
	Log       *slog.Logger
}

// Service holds the rules of posts and feeds.
type Service struct{ deps Deps }

// New returns a Service.
func New(deps Deps) *Service { return &Service{deps} }
