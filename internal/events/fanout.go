package events

import "tidings/internal/id"

// ChunkDue says that a post or a repost is yet to be pushed to a stretch of its actor's followers.
type ChunkDue struct {
	ActorID  id.ID  `json:"actorId"`
	PostID   id.ID  `json:"postId"`
	Position string `json:"position"` // In feeds.
	After    string `json:"after"`    // The stretch starts past this position in the list of followers.
}

func (ChunkDue) eventType() string { return "fanout.chunk" }
