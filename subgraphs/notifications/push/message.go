package push

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"sort"
	"time"

	"github.com/rivo/uniseg"

	"tidings/internal/id"
	"tidings/subgraphs/notifications"
	"tidings/subgraphs/notifications/delivery"
)

const maxNameBytes = 200

// Message is one push, before a service's protocol has shaped it.
type Message struct {
	Title, Body string
	Data        Data
	ExpiresAt   time.Time
	TTL         time.Duration // What is left until then.
}

// Data is for the app, which can word the push for itself. Every value is a string, as FCM demands.
type Data struct {
	DeliveryID     id.ID              `json:"deliveryId"`
	NotificationID id.ID              `json:"notificationId"`
	Kind           notifications.Kind `json:"kind"`
	ActorID        id.ID              `json:"actorId"`
	ActorCount     int                `json:"actorCount,string"`
	PostID         id.ID              `json:"postId,omitempty"`
}

func title(name string, n *notifications.Notification) string {
	name = cut(name, func(part string) bool { return len(part) <= maxNameBytes })
	if others := n.ActorCount() - 1; others == 1 {
		name += " and 1 other"
	} else if others > 1 {
		name += fmt.Sprintf(" and %d others", others)
	}
	return name + " " + cmp.Or(map[notifications.Kind]string{
		notifications.Follow: "followed you", notifications.FollowRequest: "asked to follow you", notifications.FollowAccepted: "accepted your request",
		notifications.Like: "liked your post", notifications.Reaction: "reacted to your post", notifications.Repost: "reposted your post",
		notifications.Quote: "quoted your post", notifications.Reply: "replied to you", notifications.Mention: "mentioned you",
	}[n.Kind], "has news for you")
}

// Fit returns the payload that shape makes of as much of a body as keeps its JSON within limit bytes, and that JSON.
func Fit[Payload any](body string, limit int, shape func(body string) Payload) (Payload, []byte, error) {
	payload := shape(cut(body, func(part string) bool {
		encoded, err := json.Marshal(shape(part))
		return err == nil && len(encoded) <= limit
	}))
	encoded, err := json.Marshal(payload)
	return payload, encoded, err
}

// cut returns a text if it fits, or else as many whole characters, as a reader sees them, as fit with an ellipsis.
func cut(text string, fits func(string) bool) string {
	if fits(text) {
		return text
	}
	var starts []int
	for characters := uniseg.NewGraphemes(text); characters.Next(); {
		start, _ := characters.Positions()
		starts = append(starts, start)
	}
	tooMany := sort.Search(len(starts), func(n int) bool { return !fits(text[:starts[n]] + "…") })
	if tooMany == 0 {
		return ""
	}
	return text[:starts[tooMany-1]] + "…"
}

// Outcome is what a status means at every push service. A refusal of the site's credentials is
// retried, since the operator can mend that.
func Outcome(status int, reason string, gone bool) delivery.Outcome {
	outcome := delivery.Outcome{State: delivery.Failed, Reason: cmp.Or(reason, http.StatusText(status)), Gone: gone}
	switch {
	case gone:
	case status >= 200 && status < 300:
		return delivery.Outcome{State: delivery.Delivered}
	case status >= 500, status == http.StatusTooManyRequests, status == http.StatusRequestTimeout, status == http.StatusUnauthorized, status == http.StatusForbidden:
		outcome.State = delivery.Pending
	}
	return outcome
}
