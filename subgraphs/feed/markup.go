package feed

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"tidings/internal/text"
)

// tokens matches links, so that nothing inside one is read as markup, then hashtags and mentions.
// A link ends at white space or at CJK punctuation, which is written without a space. A tag takes
// in the joiners and middle dots that some scripts put inside words.
var tokens = regexp.MustCompile(
	`(?i:https?://|(?:[a-z0-9-]+\.)+[a-z]{2,}/)[^\s\p{Z}<>"\x{3001}-\x{3004}\x{3008}-\x{3020}！（），：；？]*` +
		`|[#＃]([\p{L}\p{Nd}_][\p{L}\p{M}\p{Nd}_\x{200C}\x{200D}\x{00B7}\x{05BE}\x{05F3}\x{05F4}\x{0F0B}\x{30FB}]*)` +
		`|[@＠]([A-Za-z0-9_Ａ-Ｚａ-ｚ０-９＿]+)`)

// markup returns the hashtags and the mentioned handles in a post, each once, as first typed.
func markup(body string) (hashtags, handles []string) {
	seen := map[string]bool{}
	isNew := func(sigil, word string) bool {
		key := sigil + cases.Fold().String(norm.NFKC.String(word))
		defer func() { seen[key] = true }()
		return !seen[key]
	}
	for _, match := range tokens.FindAllStringSubmatchIndex(body, -1) {
		before, _ := utf8.DecodeLastRuneInString(body[:match[0]])
		after, _ := utf8.DecodeRuneInString(body[match[1]:])
		if match[2] >= 0 {
			if tag := body[match[2]:match[3]]; isHashtag(before, tag) && isNew("#", tag) {
				hashtags = append(hashtags, tag)
			}
		} else if match[4] >= 0 {
			if handle := body[match[4]:match[5]]; isMention(before, after) && isNew("@", handle) {
				handles = append(handles, handle)
			}
		}
	}
	return hashtags, handles
}

// isHashtag rules out C#sharp, &#x27; and #1.
func isHashtag(before rune, tag string) bool {
	midWord := unicode.In(before, unicode.L, unicode.M, unicode.Nd) && !unicode.Is(unicode.Variation_Selector, before)
	return !midWord && before != '&' && strings.ContainsFunc(tag, unicode.IsLetter)
}

// isMention rules out name@example.org, @name@example.org, and @caf as part of @café. Other scripts
// may touch a mention, since some are written without spaces.
func isMention(before, after rune) bool {
	latin := func(r rune) bool { return text.InHandle(r) || r == '@' || unicode.Is(unicode.Latin, r) }
	return !latin(before) && !latin(after) && !unicode.Is(unicode.Mn, after)
}
