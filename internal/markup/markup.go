// Package markup owns finding hashtags, mentions, links and muted words in what people write.
// docs/text.md gives the rules.
package markup

import (
	"unicode/utf8"
)

// Kind is what an Entity is.
type Kind int

// The kinds of Entity.
const (
	Hashtag Kind = iota + 1
	Mention
	Link
)

// Entity is a stretch of a text that means something.
type Entity struct {
	Kind Kind
	// Start and End are offsets in bytes. They take in the # or @.
	Start, End int
	// Value is the tag or handle as typed, without its sigil, or a link's absolute http or https URL.
	Value string
}

// Parse returns the entities of body in order. They never overlap. It takes time in proportion to body's length.
func Parse(body string) []Entity {
	var found []Entity
	for at := 0; at < len(body); {
		r, size := utf8.DecodeRuneInString(body[at:])
		// Each reader returns where to go on from as End, even when it finds nothing.
		entity := Entity{End: at + size}
		switch {
		case r == '#' || r == '＃':
			entity = hashtag(body, at, at+size)
		case r == '@' || r == '＠':
			entity = mention(body, at, at+size)
		case latin(r):
			entity = link(body, at)
		}
		if entity.Kind != 0 {
			found = append(found, entity)
		}
		at = entity.End
	}
	return found
}

// IsHashtag reports whether all of tag, after a #, would be read as a hashtag.
func IsHashtag(tag string) bool { return tag != "" && hashtag("#"+tag, 0, 1).Value == tag }
