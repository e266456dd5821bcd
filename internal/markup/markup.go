// Package markup finds the hashtags, mentions and links in what people write. docs/text.md gives the rules.
package markup

import (
	"net/url"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"tidings/internal/text"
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

var tokens = regexp.MustCompile(
	`(?i:https?://|(?:[a-z0-9-]+\.)+[a-z]{2,}/)[^\s\p{Z}<>"\x{3001}-\x{3004}\x{3008}-\x{3020}！（），：；？]*` +
		`|[#＃]([\p{L}\p{Nd}_][\p{L}\p{M}\p{Nd}_\x{200C}\x{200D}\x{00B7}\x{05BE}\x{05F3}\x{05F4}\x{0F0B}\x{30FB}]*)` +
		`|[@＠]([A-Za-z0-9_Ａ-Ｚａ-ｚ０-９＿]+)`)

// Parse returns the entities of body in order. They never overlap.
func Parse(body string) []Entity {
	var found []Entity
	latin := func(r rune) bool { return text.InHandle(r) || r == '@' || unicode.Is(unicode.Latin, r) }
	for _, match := range tokens.FindAllStringSubmatchIndex(body, -1) {
		before, _ := utf8.DecodeLastRuneInString(body[:match[0]])
		after, _ := utf8.DecodeRuneInString(body[match[1]:])
		switch {
		case match[2] >= 0:
			tag := body[match[2]:match[3]]
			midWord := unicode.In(before, unicode.L, unicode.M, unicode.Nd) && !unicode.Is(unicode.Variation_Selector, before)
			if !midWord && before != '&' && strings.ContainsFunc(tag, unicode.IsLetter) {
				found = append(found, Entity{Hashtag, match[0], match[1], tag})
			}
		case match[4] >= 0:
			if !latin(before) && !latin(after) && !unicode.Is(unicode.Mn, after) {
				found = append(found, Entity{Mention, match[0], match[1], body[match[4]:match[5]]})
			}
		default:
			typed := strings.TrimRight(body[match[0]:match[1]], ".,:;!?')")
			address := typed
			if !strings.Contains(address, "://") {
				address = "https://" + address
			}
			if link, err := url.Parse(address); err == nil && link.Host != "" && strings.HasPrefix(link.Scheme, "http") {
				found = append(found, Entity{Link, match[0], match[0] + len(typed), link.String()})
			}
		}
	}
	return found
}

// IsHashtag reports whether all of tag, after a #, would be read as a hashtag.
func IsHashtag(tag string) bool {
	found := Parse("#" + tag)
	return len(found) == 1 && found[0].Kind == Hashtag && found[0].Value == tag
}
