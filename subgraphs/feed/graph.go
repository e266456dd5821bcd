package feed

import (
	"context"
	"time"

	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/relation"
)

// Graph is what this subgraph asks of the social subgraph.
type Graph interface {
	relation.Reader
	Interests(ctx context.Context, user id.ID) (relation.Interests, error)
	FollowerCount(ctx context.Context, account id.ID) (int, error)
	// FollowersOf returns a stretch of an account's followers, whoever is asking.
	FollowersOf(ctx context.Context, query page.Query) ([]page.Entry, error)
	// ListMembers reports found only for a list that exists and is the owner's.
	ListMembers(ctx context.Context, owner, list id.ID) (members []id.ID, found bool, err error)
}

// Settings tune the home feed.
type Settings struct {
	// PushLimit is the most followers whose timelines an author's posts are pushed to. Past it,
	// readers pull that author's posts.
	PushLimit int
	// PushChunk is how many followers one step of fan-out reaches.
	PushChunk int
	// TimelineLength is how many entries a cached timeline holds.
	TimelineLength int
	// A stream replays changes up to ReplayAge old, and up to ReplayEvents of them.
	ReplayAge    time.Duration
	ReplayEvents int
}
