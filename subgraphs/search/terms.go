package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// Changing what this file or fold makes of a text needs a reindex.

const (
	// gap stands between characters of an unspaced script that were not adjacent in the text.
	gap = "_"
	// maxTerm is below the length at which Lucene's tokenizers split a term.
	maxTerm = 240
	keycap  = "\u20e3"
)

// terms splits folded text. A word is one term, and so is an emoji. In a script that does not set
// its words apart each code point is one, so that a phrase of them finds any stretch of the text.
func terms(folded string) []string {
	all, _ := locatedTerms(folded)
	return all
}

// locatedTerms also tells where each term is, in bytes.
func locatedTerms(folded string) (all []string, places []Span) {
	var previous class // Of the last cluster that was not a separator.
	var here Span
	apart := false
	for state := -1; folded != ""; {
		var cluster string
		cluster, folded, _, state = uniseg.FirstGraphemeClusterInString(folded, state)
		here = Span{here.End, here.End + len(cluster)}
		current := classify(cluster)
		switch current {
		case separator:
			apart = true
			continue
		case character:
			if previous == character && apart {
				all = append(all, gap)
			}
			all = append(all, strings.Split(strings.Map(keepInWord, cluster), "")...)
		case letter:
			if previous != letter || apart {
				all = append(all, "")
			}
			all[len(all)-1] += strings.Map(keepInWord, cluster)
		case emoji:
			all = append(all, cluster)
		}
		for len(places) < len(all) {
			places = append(places, here)
		}
		places[len(places)-1].End = here.End
		previous, apart = current, false
	}
	for i, term := range all {
		all[i] = clip(term)
	}
	return all, places
}

// class is the part that a grapheme cluster plays in a text.
type class int

const (
	separator class = iota
	letter          // Part of a word.
	character       // Of an unspaced script.
	emoji           // Or any other symbol beyond ASCII.
)

func classify(cluster string) class {
	r, _ := utf8.DecodeRuneInString(cluster)
	switch {
	case symbol(r), strings.HasSuffix(cluster, keycap) && strings.ContainsRune("#*0123456789", r):
		return emoji
	case !inWord(r):
		return separator
	case unspaced(r):
		return character
	default:
		return letter
	}
}

func symbol(r rune) bool {
	// The range takes in emoji that are newer than Go's tables.
	return r >= utf8.RuneSelf && unicode.IsSymbol(r) || 0x1f000 <= r && r <= 0x1faff
}

// unspaced also matches Korean, which has spaces but joins particles to its words.
func unspaced(r rune) bool {
	return r >= utf8.RuneSelf && (r == 'ー' || r == '〆' || unicode.In(r,
		unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Bopomofo,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

func inWord(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number) }

func keepInWord(r rune) rune {
	if inWord(r) {
		return r
	}
	return -1
}

func clip(term string) string {
	return strings.ToValidUTF8(term[:min(len(term), maxTerm)], "")
}

// tagTerm returns the one term of a folded hashtag, which is empty if nothing in it can be a tag.
func tagTerm(folded string) string {
	return clip(strings.Map(func(r rune) rune {
		if r == '_' {
			return r
		}
		return keepInWord(r)
	}, folded))
}

// withPrefixes adds the beginnings of each term, so that type-ahead needs no wildcard of an engine.
func withPrefixes(whole []string) []string {
	var prefixes []string
	for _, term := range whole {
		for end := range term {
			if end > 0 {
				prefixes = append(prefixes, term[:end])
			}
		}
	}
	return append(whole, prefixes...)
}
