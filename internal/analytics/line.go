package analytics

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"time"

	"tidings/internal/events"
	"tidings/internal/id"
)

// format is the version of a line. Adding a member or a type does not change it.
const format = 1

// act is what a line is made from.
type act struct {
	event                events.Event
	kind                 string
	actor, account, post id.ID
	shape                shape
}

// shape is what is told of a new post.
type shape struct {
	Reply bool `json:"reply,omitempty"`
	Quote bool `json:"quote,omitempty"`
	Media int  `json:"media,omitempty"`
}

type line struct {
	Format int `json:"format"`
	// ID is a pseudonym too. An event's own is made just after that of its account or post, and gives most of that away.
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Type    string    `json:"type"`
	Version int64     `json:"version"`
	Actor   string    `json:"actor"`
	Account string    `json:"account,omitempty"`
	Post    string    `json:"post,omitempty"`
	shape
}

func (a *Archive) lineOf(done act) line {
	return line{
		Format: format, ID: a.pseudonym(done.event.ID), Time: done.event.ID.Time().Truncate(time.Second), Type: done.kind, Version: done.event.Version,
		Actor: a.pseudonym(done.actor), Account: a.pseudonym(done.account), Post: a.pseudonym(done.post), shape: done.shape,
	}
}

// pseudonym can be worked out only from both the key and the ID. Archives depend on it never changing.
func (a *Archive) pseudonym(of id.ID) string {
	if of == "" {
		return ""
	}
	mac := hmac.New(sha256.New, a.deps.Key)
	mac.Write([]byte(of))
	return hex.EncodeToString(mac.Sum(nil)[:12])
}
