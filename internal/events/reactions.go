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

// EmojiChanged says that an account gave a post its first emoji, or took back its last.
type EmojiChanged Reaction

// BookmarkChanged says that a bookmark was made or removed. The post's author must not learn of it.
type BookmarkChanged Reaction

// PinChanged says that a post was pinned or unpinned.
type PinChanged Reaction

func (EmojiChanged) eventType() string    { return "emoji.changed" }
func (BookmarkChanged) eventType() string { return "bookmark.changed" }
func (PinChanged) eventType() string      { return "pin.changed" }
