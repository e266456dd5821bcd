package events

import "tidings/internal/id"

// FollowChanged says that a follow began or ended. The entity is the follower's side of the graph.
type FollowChanged struct {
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

func (FollowChanged) eventType() string { return "follow.changed" }
func (BlockChanged) eventType() string  { return "block.changed" }
