package events

import "tidings/internal/id"

// UserChanged says that an account was made, or changed. The entity is the account.
type UserChanged struct {
	UserID id.ID `json:"userId"`
}

// LinkRequested says that a link is to be mailed to an account. The entity is the account.
type LinkRequested struct {
	UserID  id.ID  `json:"userId"`
	Purpose string `json:"purpose"`
}

// AccountClosed says that an account's owner has deleted it. The entity is the account.
type AccountClosed struct {
	UserID id.ID `json:"userId"`
}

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

// PostChanged says that a post was made or deleted. The entity is the post.
type PostChanged struct {
	PostID          id.ID   `json:"postId"`
	AuthorID        id.ID   `json:"authorId"`
	Deleted         bool    `json:"deleted"`
	ReplyToAuthorID id.ID   `json:"replyToAuthorId,omitempty"`
	QuoteAuthorID   id.ID   `json:"quoteAuthorId,omitempty"`
	MentionIDs      []id.ID `json:"mentionIds,omitempty"`
	MediaIDs        []id.ID `json:"mediaIds,omitempty"`
}

// PostModerated says that a post was taken down or restored. The entity is the post.
type PostModerated struct {
	PostID    id.ID `json:"postId"`
	AuthorID  id.ID `json:"authorId"`
	TakenDown bool  `json:"takenDown"`
}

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

// MediaUploaded says that a file awaits processing. The entity is the media.
type MediaUploaded struct {
	MediaID id.ID `json:"mediaId"`
}

// MediaChanged says that processing has ended, or the description was edited. The entity is the media.
type MediaChanged struct {
	MediaID id.ID `json:"mediaId"`
}

func (UserChanged) eventType() string   { return "user.changed" }
func (LinkRequested) eventType() string { return "link.requested" }
func (AccountClosed) eventType() string { return "account.closed" }
func (FollowChanged) eventType() string { return "follow.changed" }
func (BlockChanged) eventType() string  { return "block.changed" }
func (PostChanged) eventType() string   { return "post.changed" }
func (PostModerated) eventType() string { return "post.moderated" }
func (LikeChanged) eventType() string   { return "like.changed" }
func (RepostChanged) eventType() string { return "repost.changed" }
func (MediaUploaded) eventType() string { return "media.uploaded" }
func (MediaChanged) eventType() string  { return "media.changed" }
