package relation

import (
	"tidings/internal/id"
	"tidings/internal/text"
)

// TagChannel names a hashtag, in any case or form, for events, logs and the bus, which hold none of
// users' text. The feed's stored activity depends on it never changing.
func TagChannel(tag string) id.ID { return id.Digest(id.Channel, text.Caseless(tag)) }
