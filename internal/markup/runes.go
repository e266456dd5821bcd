package markup

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// joiners are the zero-width joiners, dots and marks of punctuation that some scripts put inside words.
const joiners = "\u200c\u200d\u00b7\u05be\u05f3\u05f4\u0f0b\u0f0c\u30fb\ua67e〃゛゜゠"

// inWord reports a letter, a digit, or a mark that belongs to one. A variation selector belongs to an emoji.
func inWord(r rune) bool {
	if r < utf8.RuneSelf {
		return asciiLetter(r) || digit(r)
	}
	return unicode.In(r, unicode.L, unicode.Nd, unicode.Mn, unicode.Mc) && !unicode.Is(unicode.Variation_Selector, r)
}

func asciiLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }

func digit(r rune) bool { return '0' <= r && r <= '9' }

// latin reports a Latin letter, an accent for one, or an ASCII digit.
func latin(r rune) bool {
	if r < utf8.RuneSelf {
		return asciiLetter(r) || digit(r)
	}
	return unicode.Is(unicode.Latin, r) || '\u0300' <= r && r <= '\u036f'
}

// unspaced reports a letter that may touch the next word: its script has no spaces, or is Korean, which attaches its particles.
func unspaced(r rune) bool {
	return r >= '\u0e00' && (strings.ContainsRune("ーｰﾞﾟ", r) || unicode.In(r,
		unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan))
}

// leading returns the longest start of s whose runes all belong.
func leading(s string, belongs func(rune) bool) string {
	return s[:len(s)-len(strings.TrimLeftFunc(s, belongs))]
}

func first(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func last(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}
