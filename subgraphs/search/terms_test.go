package search

import (
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestAnyTextGivesTermsThatAnIndexAccepts(t *testing.T) {
	allowed := regexp.MustCompile(`^([a-z0-9_#*]|[^[:ascii:]])+$`)
	awkward := rapid.StringOf(rapid.RuneFrom([]rune("aÉ1#*\"_ 東パ한น้ำ👩🏽🇯™´\u0301\u0600\u0d4e\u200c\u200d\u20e3\ufe0f\u2028\u1680")))
	rapid.Check(t, func(t *rapid.T) {
		typed := rapid.OneOf(rapid.String(), awkward).Draw(t, "text")
		query := parsePostQuery(typed)
		all := append(withPrefixes(terms(fold(typed))), query.Tags...)
		for _, phrase := range query.Phrases {
			all = append(all, phrase...)
		}
		for _, term := range all {
			require.Regexp(t, allowed, term)
			require.False(t, strings.ContainsFunc(term, unicode.IsSpace))
			require.LessOrEqual(t, len(term), maxTerm)
		}
	})
}
