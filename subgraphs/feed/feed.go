// Package feed owns posts, the reactions to them, who may see them, and the feeds with their
// live streams.
//
// A post travels through create.go, the store's outbox, fanout.go, the Log and stream.go. Readers
// who page instead of listening come in through page.go, or through foryou.go for what rank.go has ranked.
package feed

import (
	"context"
	"log/slog"
	"time"

	"tidings/internal/bus"
	"tidings/internal/id"
	"tidings/internal/live"
	"tidings/internal/relation"
)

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

// Audiences is what this subgraph asks about the lists that posts are addressed to.
type Audiences interface {
	// ListMembers also tells whether the owner has such a list.
	ListMembers(ctx context.Context, owner, list id.ID) (members []id.ID, found bool, err error)
	// Memberships tells which of the lists the viewer is on.
	Memberships(ctx context.Context, viewer id.ID, lists []id.ID) (map[id.ID]bool, error)
}

// Deps is what a Service needs.
type Deps struct {
	Store     Store
	TakeDowns TakeDownStore
	Changes   Log
	Timelines Timelines
	Graph     Graph
	Audiences Audiences
	Directory Directory
	Absentees relation.Absentees
	Uploads   Uploads
	Devices   live.Devices
	Bus       bus.Bus
	Settings  Settings
	Score     Scorer
	IDs       *id.Source
	Now       func() time.Time
	Log       *slog.Logger
}

// Service holds the rules of posts and feeds.
type Service struct{ deps Deps }

// New returns a Service.
func New(deps Deps) *Service { return &Service{deps} }
