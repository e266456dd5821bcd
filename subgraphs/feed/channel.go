package feed

import (
	"tidings/internal/id"
	"tidings/internal/relation"
)

// A channel has activity as an account does: the public posts with one hashtag, or for this one, all
// those that are not replies. So every feed is a merge of the activity of some sources.
const publicChannel id.ID = "chn_public"

// Channels returns those whose activity holds the post, beside its author's.
func (p *Post) Channels() []id.ID {
	if p.Visibility != Public {
		return nil
	}
	channels := id.Each(p.Hashtags, relation.TagChannel)
	if p.ReplyTo.PostID == "" {
		channels = append(channels, publicChannel)
	}
	return channels
}
