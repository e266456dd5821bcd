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
func (MediaUploaded) eventType() string { return "media.uploaded" }
func (MediaChanged) eventType() string  { return "media.changed" }
