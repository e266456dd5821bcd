package events

import "tidings/internal/id"

// InterestsChanged says that an account's mutes, followed hashtags, muted words or lists have changed.
type InterestsChanged struct {
	UserID id.ID `json:"userId"`
}

func (InterestsChanged) eventType() string { return "interests.changed" }
