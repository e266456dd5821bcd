// Package emoji owns what counts as one emoji: an entry in Unicode's list of those that keyboards offer.
package emoji

import (
	"strings"
	"unicode"

	"github.com/forPelevin/gomoji"
)

// The variation selectors, which ask for a character to be drawn as text or as an emoji.
const (
	asText  = '\uFE0E'
	asEmoji = '\uFE0F'
)

// Emoji is one emoji without its variation selectors. That is its stored form, which no later
// version of Unicode changes.
type Emoji string

// Parse returns the emoji that was typed, and whether it was exactly one.
func Parse(typed string) (Emoji, bool) {
	bare := strings.Map(func(r rune) rune {
		if r == asText || r == asEmoji {
			return -1
		}
		return r
	}, typed)
	bare = strings.TrimFunc(bare, unicode.IsSpace)
	return Emoji(bare), listed(bare)
}

// Qualified returns the emoji with the selectors that have every device draw it as one.
func (e Emoji) Qualified() string {
	var done string
	for i, r := range e {
		done += string(r)
		// The list has each emoji with every subset of its selectors.
		if listed(done + string(asEmoji) + string(e[i+len(string(r)):])) {
			done += string(asEmoji)
		}
	}
	return done
}

// listed leaves out the parts of emoji, and what the library adds from lists other than Unicode's.
// Only Unicode's groups have capitals.
func listed(sequence string) bool {
	entry, err := gomoji.GetInfo(sequence)
	// Another list had the skin tones of these two before Unicode did, and the library files them there.
	misfiled := strings.HasPrefix(sequence, "👯") || strings.HasPrefix(sequence, "🤼")
	return err == nil && entry.Group != "Component" && (entry.Group != strings.ToLower(entry.Group) || misfiled)
}
