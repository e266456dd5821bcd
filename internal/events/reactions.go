package events

import "tidings/internal/id"

// Reaction is one account's response to a post. The entity is that pair.
type Reaction struct {
	PostID   id.ID `json:"postId"`
	AuthorID id.ID `json:"authorId"`
	UserID   id.ID `json:"userId"`
	Active   bool  `json:"active"`
}

// LikeChanged says that a like was given or taken back.
type LikeChanged Reaction

// RepostChanged says that a repost was made or undone.
type RepostChanged Reaction

func (LikeChanged) eventType() string   { return "like.changed" }
func (RepostChanged) eventType() string { return "repost.changed" }
