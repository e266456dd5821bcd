package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tidings/internal/fault"
	"tidings/internal/text"
)

func checkQuery(typed string) error {
	if strings.TrimSpace(typed) == "" {
		return fault.Invalid("query", "query is empty: give something to search for")
	}
	return text.Limit{Characters: 256, Bytes: 2 << 10}.Check("query", typed)
}

// parsePostQuery reads words, quoted phrases, tags and filters. Nothing is a syntax error: an unknown
// filter, any other punctuation, and a quote that is never closed, is read as it would be in a post.
func parsePostQuery(typed string) PostQuery {
	var query PostQuery
	parts := strings.Split(strings.Map(straightenQuote, fold(typed)), `"`)
	for i, part := range parts {
		if quoted := i%2 == 1 && i < len(parts)-1; quoted {
			query.Phrases = addPhrase(query.Phrases, terms(part))
			continue
		}
		for word := range strings.FieldsFuncSeq(part, endsWord) {
			query.addWord(word)
		}
	}
	return query
}

// addWord keeps a word's parts together, so that 3.14 and e-mail are phrases.
func (q *PostQuery) addWord(word string) {
	if term, known := parseFilter(word); known {
		q.Tags = append(q.Tags, term)
		return
	}
	if !strings.HasPrefix(word, "#") || strings.HasPrefix(word, "#"+keycap) {
		q.Phrases = addPhrase(q.Phrases, terms(word))
		return
	}
	for name := range strings.SplitSeq(word, "#") {
		if strings.ContainsFunc(name, unicode.IsLetter) {
			q.Tags = append(q.Tags, tagTerm(name))
		} else { // #1 is a number.
			q.Phrases = addPhrase(q.Phrases, terms(name))
		}
	}
}

// parseProfileQuery returns the start of a handle, if the query can be one, and the words of a name.
func parseProfileQuery(typed string) (handle string, name []Phrase) {
	folded := fold(text.Handle(typed))
	if !strings.ContainsFunc(folded, func(r rune) bool { return !text.InHandle(r) }) {
		handle = folded
	}
	// Each word may be unfinished, so only the characters of an unspaced script stay together.
	var run Phrase
	for _, term := range terms(folded) {
		if r, _ := utf8.DecodeRuneInString(term); unspaced(r) {
			run = append(run, term)
			continue
		}
		name, run = addPhrase(name, run), nil
		if term != gap {
			name = addPhrase(name, Phrase{term})
		}
	}
	return handle, addPhrase(name, run)
}

func addPhrase(phrases []Phrase, phrase Phrase) []Phrase {
	if len(phrase) == 0 || slices.ContainsFunc(phrases, func(p Phrase) bool { return slices.Equal(p, phrase) }) {
		return phrases
	}
	return append(phrases, phrase)
}

// straightenQuote undoes what a phone's keyboard makes of a quotation mark.
func straightenQuote(r rune) rune {
	if strings.ContainsRune("“”„«»", r) {
		return '"'
	}
	return r
}

func endsWord(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;、。،", r) }
