package events

import (
	"bytes"
	"encoding/json"
	"slices"

	"tidings/internal/id"
)

// Accounts returns those that the event names, whatever its type. A payload holds no text that could pass for one.
func (e Event) Accounts() []id.ID {
	var accounts []id.ID
	for value := range bytes.SplitSeq(e.Data, []byte(`"`)) {
		if bytes.HasPrefix(value, []byte(id.Of(id.User, ""))) {
			accounts = append(accounts, id.ID(value))
		}
	}
	return id.Unique(accounts)
}

// Without returns what is left of an event once an account has been erased, and whether anything is.
// Another's post outlives the accounts that it answers, quotes or mentions.
func (e Event) Without(account id.ID) (Event, bool) {
	if !slices.Contains(e.Accounts(), account) {
		return e, true
	}
	post, err := decode[PostChanged](e)
	if err != nil || e.Type != post.eventType() || post.AuthorID == account {
		return Event{}, false
	}
	for _, other := range []*id.ID{&post.ReplyToAuthorID, &post.QuoteAuthorID} {
		if *other == account {
			*other = ""
		}
	}
	post.MentionIDs = slices.DeleteFunc(post.MentionIDs, func(mentioned id.ID) bool { return mentioned == account })
	e.Data, err = json.Marshal(post)
	return e, err == nil
}
