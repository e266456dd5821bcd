package events

import "tidings/internal/id"

// FollowChanged says that a follow began or ended. The entity is the follower's side of the graph.
type FollowChanged struct {
	FollowerID id.ID `json:"followerId"`
	FolloweeID id.ID `json:"followeeId"`
	Active     bool  `json:"active"`
	Accepted   bool  `json:"accepted,omitempty"` // It began as a request.
}

// FollowRequestChanged says that a request to follow was made, or was cancelled or rejected. The entity is the
// follower's side of the graph. A request that ends in a follow or a block has only that event.
type FollowRequestChanged struct {
	FollowerID id.ID `json:"followerId"`
	FolloweeID id.ID `json:"followeeId"`
	Active     bool  `json:"active"`
}

// BlockChanged says that a block began or ended. The entity is the blocker's side of the graph.
// Follows that a block ends have FollowChanged events of their own.
type BlockChanged struct {
	BlockerID id.ID `json:"blockerId"`
	BlockedID id.ID `json:"blockedId"`
	Active    bool  `json:"active"`
}

func (FollowChanged) eventType() string        { return "follow.changed" }
func (FollowRequestChanged) eventType() string { return "follow_request.changed" }
func (BlockChanged) eventType() string         { return "block.changed" }
