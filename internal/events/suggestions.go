package events

import "tidings/internal/id"

// DismissalChanged says that an account has dismissed a suggestion, or restored one. The entity is its side of the graph.
type DismissalChanged struct {
	UserID id.ID `json:"userId"`
}

// SuggestionsDue says that a round has yet to rank suggestions for one chunk of the accounts.
type SuggestionsDue struct {
	Round string `json:"round"`
	Chunk int    `json:"chunk"`
	After id.ID  `json:"after,omitempty"` // The chunk starts past this account.
}

func (DismissalChanged) eventType() string { return "dismissal.changed" }
func (SuggestionsDue) eventType() string   { return "suggestions.due" }
