package feed

import (
	"context"
	"time"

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
