package search

import (
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

const (
	joiner  = '\u200d'
	tatweel = '\u0640' // Stretches an Arabic word without changing it.
	fence   = "\u034f" // Nothing composes across it.
)

// fold returns the one form of all the ways to type a text: whatever its case, width, composition
// and Latin accents. Marks on letters of other scripts stay, because there they make another word.
func fold(text string) string {
	// Left alone, ™ would decompose into two more letters of the word before it.
	text = norm.NFKD.String(fenceJamo(strings.ReplaceAll(text, "™", " ™")))
	var folded strings.Builder
	var base rune
	for _, r := range cases.Fold().String(text) {
		switch {
		case cosmetic(r):
		case r == joiner:
			if symbol(base) { // It makes one emoji of several, but only shapes letters.
				folded.WriteRune(r)
			}
		case unicode.IsMark(r):
			if !unicode.Is(unicode.Latin, base) {
				folded.WriteRune(r)
			}
		default:
			base = r
			folded.WriteString(plain(r))
		}
	}
	return strings.ReplaceAll(norm.NFC.String(folded.String()), fence, "")
}

// fenceJamo keeps the Korean letters that were typed alone from making syllables: ㅋㅠ is not 큐.
func fenceJamo(text string) string {
	var fenced strings.Builder
	for _, r := range text {
		if 0x3131 <= r && r <= 0x318e || 0xffa1 <= r && r <= 0xffdc {
			fenced.WriteString(fence + string(r) + fence)
		} else {
			fenced.WriteRune(r)
		}
	}
	return fenced.String()
}

// cosmetic matches what changes only the look of its neighbours, such as a soft hyphen, a
// non-joiner or a skin tone.
func cosmetic(r rune) bool {
	skinTone := 0x1f3fb <= r && r <= 0x1f3ff
	flagTag := 0xe0020 <= r && r <= 0xe007f // These spell out the flags of regions.
	return skinTone || r == tatweel || unicode.Is(unicode.Variation_Selector, r) ||
		unicode.Is(unicode.Cf, r) && r != joiner && !flagTag
}

// plain spells the Latin letters that Unicode does not decompose as a plain keyboard does.
func plain(r rune) string {
	switch r {
	case 'æ':
		return "ae"
	case 'đ', 'ð':
		return "d"
	case 'ħ':
		return "h"
	case 'ı':
		return "i"
	case 'ł':
		return "l"
	case 'ø':
		return "o"
	case 'œ':
		return "oe"
	case 'ʼ':
		return "'"
	default:
		return string(r)
	}
}
