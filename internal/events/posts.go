package events

import "tidings/internal/id"

// PostChanged says that a post was made, edited or deleted. The entity is the post.
type PostChanged struct {
	PostID          id.ID `json:"postId"`
	AuthorID        id.ID `json:"authorId"`
	Deleted         bool  `json:"deleted"`
	ReplyToID       id.ID `json:"replyToId,omitempty"`
	ReplyToAuthorID id.ID `json:"replyToAuthorId,omitempty"`
	QuoteAuthorID   id.ID `json:"quoteAuthorId,omitempty"`
	// MentionIDs of an edit are only those that it added.
	MentionIDs []id.ID `json:"mentionIds,omitempty"`
	MediaIDs   []id.ID `json:"mediaIds,omitempty"`
	// Channels are those that the post is in, and those that this change has taken it out of.
	Channels []id.ID `json:"channels,omitempty"`
	Edited   bool    `json:"edited,omitempty"`
}

// PostModerated says that a post was taken down or restored. The entity is the post.
type PostModerated struct {
	PostID    id.ID `json:"postId"`
	AuthorID  id.ID `json:"authorId"`
	TakenDown bool  `json:"takenDown"`
}

func (PostChanged) eventType() string   { return "post.changed" }
func (PostModerated) eventType() string { return "post.moderated" }
