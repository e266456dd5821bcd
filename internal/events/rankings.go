package events

import "tidings/internal/id"

// RankingDue says that a reader's "for you" feed wants a fresh ranking.
type RankingDue struct {
	UserID id.ID `json:"userId"`
}

func (RankingDue) eventType() string { return "ranking.due" }
