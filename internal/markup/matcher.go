package markup

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"tidings/internal/text"
)

// Matcher finds words and phrases in texts, in any letter case and Unicode form. A nil one finds nothing.
type Matcher struct{ phrases []string }

// NewMatcher returns a Matcher of the words and phrases. Blank ones are ignored.
func NewMatcher(words []string) *Matcher {
	m := &Matcher{}
	for _, word := range words {
		if phrase := Comparable(word); phrase != "" {
			m.phrases = append(m.phrases, phrase)
		}
	}
	return m
}

// Matches reports whether body holds one of them whole. In a script without spaces, any occurrence is whole.
func (m *Matcher) Matches(body string) bool {
	if m == nil || len(m.phrases) == 0 {
		return false
	}
	body = Comparable(body)
	for _, phrase := range m.phrases {
		for from := 0; ; from++ {
			ahead := strings.Index(body[from:], phrase)
			if ahead < 0 {
				break
			}
			from += ahead
			if !joined(last(body[:from]), first(phrase)) && !joined(last(phrase), first(body[from+len(phrase):])) {
				return true
			}
		}
	}
	return false
}

// joined reports whether no word can end between two runes.
func joined(left, right rune) bool {
	return inWord(left) && inWord(right) && (unicode.IsMark(right) || !unspaced(left) && !unspaced(right))
}

// Comparable returns the form that all the spellings of a phrase share, and in which a Matcher compares.
// It is text.Caseless, without what is invisible, and with all white space as one space.
func Comparable(s string) string {
	var plain strings.Builder
	halfFlag := false
	for _, r := range s {
		flag := r >= utf8.RuneSelf && unicode.Is(unicode.Regional_Indicator, r)
		switch {
		case r < utf8.RuneSelf:
			plain.WriteRune(r)
		case unicode.In(r, unicode.Cf, unicode.Variation_Selector) && !emojiTag(r):
		case r == '’':
			plain.WriteByte('\'')
		case r == '™' || r == '℠' || flag && !halfFlag: // The signs would become letters of the word before, and two flags hold a third.
			plain.WriteString(" " + string(r))
		default:
			plain.WriteRune(r)
		}
		halfFlag = flag && !halfFlag
	}
	folded := strings.ReplaceAll(text.Caseless(plain.String()), "i\u0307", "i") // İ folds to an i with a second dot.
	return strings.Join(strings.Fields(folded), " ")
}

// emojiTag reports one of the invisible letters that tell the flags of England, Scotland and Wales apart.
func emojiTag(r rune) bool { return '\U000e0020' <= r && r <= '\U000e007f' }
