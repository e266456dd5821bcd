package feed

import (
	"crypto/sha256"
	"encoding/hex"

	"tidings/internal/id"
	"tidings/internal/text"
)

// A channel has activity as an account does: the public posts with one hashtag, or for this one, all
// those that are not replies. So every feed is a merge of the activity of some sources.
const publicChannel id.ID = "chn_public"

// tagChannel names a hashtag by a digest, since events, the Log and the bus hold none of users' text.
// Stored activity depends on it never changing.
func tagChannel(tag string) id.ID {
	sum := sha256.Sum256([]byte(text.Caseless(tag)))
	return id.Of(id.Channel, hex.EncodeToString(sum[:12]))
}

// Channels returns those whose activity holds the post, beside its author's.
func (p *Post) Channels() []id.ID {
	if p.Visibility != Public {
		return nil
	}
	channels := id.Each(p.Hashtags, tagChannel)
	if p.ReplyTo.PostID == "" {
		channels = append(channels, publicChannel)
	}
	return channels
}
