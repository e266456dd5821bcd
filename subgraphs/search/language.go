package search

import (
	"strings"

	"golang.org/x/text/language"

	"tidings/internal/fault"
)

// languageTerms returns the terms of a post's language, from the broadest, so that lang:pt finds pt-BR.
// They are kept among its tags.
func languageTerms(tag string) (all []string) {
	parts := []string{"lang"}
	for subtag := range strings.FieldsFuncSeq(strings.ToLower(tag), func(r rune) bool { return r == '-' }) {
		parts = append(parts, subtag)
		all = append(all, strings.Join(parts, "*"))
	}
	return all
}

// parseLanguage returns the term that the value of lang: asks for.
func parseLanguage(value string) (string, error) {
	tag, err := language.Parse(value)
	if err != nil {
		return "", fault.Invalid("query", "lang: is not followed by the code of a language, such as lang:en or lang:pt-BR")
	}
	all := languageTerms(tag.String())
	return clip(all[len(all)-1]), nil
}
