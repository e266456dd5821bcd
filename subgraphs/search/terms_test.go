package search

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestAnyTextGivesTermsThatAnIndexAccepts(t *testing.T) {
	allowed := regexp.MustCompile(`^([a-z0-9_#*]|[^[:ascii:]])+$`)
	awkward := rapid.StringOf(rapid.RuneFrom([]rune("aÉ1#*\"_ 東パ한น้ำ👩🏽🇯™´\u0301\u0600\u0d4e\u200c\u200d\u20e3\ufe0f\u2028\u1680")))
	rapid.Check(t, func(t *rapid.T) {
		typed := rapid.OneOf(rapid.String(), awkward).Draw(t, "text")
		w, _ := parseWish(rapid.SampledFrom([]string{"", "-", "lang:"}).Draw(t, "lead")+typed, time.Time{})
		all := slices.Concat(withPrefixes(terms(fold(typed))), w.wanted.tags, w.unwanted.tags, w.wanted.languages)
		for _, phrase := range slices.Concat(w.wanted.phrases, w.unwanted.phrases) {
			all = append(all, phrase...)
		}
		for _, span := range w.wanted.matchesIn(typed) {
			require.True(t, span.Start < span.End && utf8.ValidString(typed[span.Start:span.End]))
		}
		for _, term := range all {
			require.Regexp(t, allowed, term)
			require.False(t, strings.ContainsFunc(term, unicode.IsSpace))
			require.LessOrEqual(t, len(term), maxTerm)
		}
	})
}
