// Package notifications owns each account's inbox. What is stored is acts, one for each actor. A
// notification is what the viewer may see of a group of them, worked out when it is read.
package notifications

import (
	"context"
	"log/slog"
	"time"

	"tidings/internal/auth"
	"tidings/internal/bus"
	"tidings/internal/id"
	"tidings/internal/live"
	"tidings/internal/relation"
)

// Kind is what the actors of a notification did. Its values are stored, and are those of the API.
type Kind string

// The kinds of notification.
const (
	Follow         Kind = "FOLLOW"
	FollowRequest  Kind = "FOLLOW_REQUEST"
	FollowAccepted Kind = "FOLLOW_ACCEPTED"
	Like           Kind = "LIKE"
	Reaction       Kind = "REACTION"
	Repost         Kind = "REPOST"
	Quote          Kind = "QUOTE"
	Reply          Kind = "REPLY"
	Mention        Kind = "MENTION"
)

func kinds() []Kind {
	return []Kind{Follow, FollowRequest, FollowAccepted, Like, Reaction, Repost, Quote, Reply, Mention}
}

// Grouped reports whether one notification of the kind can have several actors.
func (k Kind) Grouped() bool { return k == Like || k == Reaction || k == Repost }

// Notification is a group of acts as its recipient sees it.
type Notification struct {
	ID        id.ID
	Kind      Kind
	ActorIDs  []id.ID // The latest first.
	PostID    id.ID   // Empty for the kinds that are about a follow.
	Read      bool
	UpdatedAt time.Time
}

// ActorCount returns how many actors there are to show.
func (n *Notification) ActorCount() int { return len(n.ActorIDs) }

// IsEntity marks a federation entity.
func (Notification) IsEntity() {}

// Posts is what this subgraph asks of the feed subgraph.
type Posts interface {
	// Visible tells which of the posts the viewer may see.
	Visible(ctx context.Context, viewer auth.Viewer, ids []id.ID) (map[id.ID]bool, error)
}

// Deps is what a Service needs.
type Deps struct {
	Store     Store
	Posts     Posts
	Relations relation.Reader
	Devices   live.Devices
	Bus       bus.Bus
	IDs       *id.Source
	Now       func() time.Time
	Log       *slog.Logger
	Settings  Settings
}

// Settings bound what a stream replays.
type Settings struct {
	ReplayAge    time.Duration
	ReplayEvents int
}

// Service holds the rules of notifications.
type Service struct {
	deps      Deps
	changes   merger
	listeners listeners
}

// New returns a Service.
func New(deps Deps) *Service {
	s := &Service{deps: deps, listeners: listeners{store: deps.Store, now: deps.Now, log: deps.Log}}
	s.changes = merger{write: s.logChanges, next: map[id.ID]*batch{}}
	return s
}
