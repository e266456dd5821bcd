package events

import "tidings/internal/id"

// RankingDue says that a reader's "for you" feed wants a fresh ranking.
type RankingDue struct {
	UserID  id.ID `json:"userId"`
	Renewal bool  `json:"renewal,omitempty"` // The reader has not asked for it.
}

func (RankingDue) eventType() string { return "ranking.due" }
