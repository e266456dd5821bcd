package events

import "tidings/internal/id"

// InterestsChanged says that an account's mutes, followed hashtags, muted words or lists have changed.
type InterestsChanged struct {
	UserID id.ID `json:"userId"`
	ListID id.ID `json:"listId,omitempty"`
	// SubjectID is the account that was muted or listed, or a hashtag's channel. A word has none.
	SubjectID id.ID `json:"subjectId,omitempty"`
}

func (InterestsChanged) eventType() string { return "interests.changed" }
