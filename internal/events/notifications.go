package events

import "tidings/internal/id"

// Notified says that a notification has gained an actor, whom its recipient may not be able to see. An
// act that is undone and done again causes none.
type Notified struct {
	RecipientID    id.ID `json:"recipientId"`
	NotificationID id.ID `json:"notificationId"`
	ActorID        id.ID `json:"actorId"`
}

func (Notified) eventType() string { return "notified" }
