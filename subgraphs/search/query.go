package search

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"tidings/internal/fault"
	"tidings/internal/markup"
	"tidings/internal/text"
)

// looseFilter matches a filter whose value is typed after a space, or in quotes.
var looseFilter = regexp.MustCompile(`((?:^|\s)-?(?:from|lang|since|until):)(?:\s+|"([^\s"]+)")`)

func checkQuery(typed string) error {
	if strings.TrimSpace(typed) == "" {
		return fault.Invalid("query", "query is empty: give something to search for")
	}
	return text.Limit{Characters: 256, Bytes: 2 << 10}.Check("query", typed)
}

// criteria is what a query asks for, or what it excludes.
type criteria struct {
	phrases                           []Phrase
	tags, filters, languages, handles []string
}

// wish is a query for posts, as it has been understood.
type wish struct {
	wanted, unwanted criteria
	since, before    time.Time // Zero for no bound.
}

func (w wish) empty() bool {
	return w.wanted.empty() && w.unwanted.empty() && w.since.IsZero() && w.before.IsZero()
}

func (c criteria) empty() bool {
	return len(c.phrases)+len(c.tags)+len(c.filters)+len(c.languages)+len(c.handles) == 0
}

// parseWish reads words, quoted phrases, tags and filters, each of which a minus excludes. Only a date or
// a language can be wrong: an unknown filter, any other punctuation, and a quote that is never closed,
// is read as it would be in a post.
func parseWish(typed string, now time.Time) (w wish, err error) {
	if err := checkQuery(typed); err != nil {
		return w, err
	}
	parts := strings.Split(looseFilter.ReplaceAllString(strings.Map(straightenQuote, fold(typed)), "$1$2"), `"`)
	for i, part := range parts {
		if quoted := i%2 == 1 && i < len(parts)-1; quoted {
			side := &w.wanted
			if lead, negated := strings.CutSuffix(parts[i-1], "-"); negated && atStartOfWord(lead) {
				side = &w.unwanted
			}
			side.phrases = addPhrase(side.phrases, terms(part))
			continue
		}
		for word := range strings.FieldsFuncSeq(part, endsWord) {
			if err := w.add(word, now); err != nil {
				return w, err
			}
		}
	}
	return w, nil
}

func (w *wish) add(word string, now time.Time) error {
	side := &w.wanted
	// -5 is a number, and --help a word.
	if rest, negated := strings.CutPrefix(word, "-"); negated && strings.IndexAny(rest, "-0123456789") != 0 {
		side, word = &w.unwanted, rest
	}
	name, value, _ := strings.Cut(word, ":")
	switch value = strings.TrimRight(value, ".!?)"); {
	case value == "":
		side.addWord(word)
	case name == "from":
		side.handles = append(side.handles, text.HandleKey(value))
	case name == "lang":
		term, err := parseLanguage(value)
		if err != nil {
			return err
		}
		side.languages = append(side.languages, term)
	case name == "since", name == "until":
		return w.bound(name, value, side == &w.unwanted, now)
	default:
		side.addWord(word)
	}
	return nil
}

// bound narrows the wish to one side of a date. Both since and until take in the date itself.
func (w *wish) bound(name, value string, negated bool, now time.Time) error {
	edge, end, err := parseDate(name, value, now)
	if name == "until" {
		edge = end
	}
	if lower := name == "since" != negated; lower && edge.After(w.since) {
		w.since = edge
	} else if !lower && (w.before.IsZero() || edge.Before(w.before)) {
		w.before = edge
	}
	return err
}

// addWord keeps a word's parts together, so that 3.14 and e-mail are phrases.
func (c *criteria) addWord(word string) {
	if term, known := parseFilter(word); known {
		c.filters = append(c.filters, term)
		return
	}
	if !strings.HasPrefix(word, "#") || strings.HasPrefix(word, "#"+keycap) {
		c.phrases = addPhrase(c.phrases, terms(word))
		return
	}
	for name := range strings.SplitSeq(word, "#") {
		if isTag("#" + name) {
			c.tags = append(c.tags, tagTerm(name))
		} else {
			c.phrases = addPhrase(c.phrases, terms(name))
		}
	}
}

// isTag reports whether a post would hold the word as one hashtag. #1 is a number, and #COVID-19 a tag and more.
func isTag(word string) bool {
	found := markup.Parse(word)
	return len(found) > 0 && found[0].Kind == markup.Hashtag && len(terms(word[found[0].End:])) == 0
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

func atStartOfWord(lead string) bool {
	r, _ := utf8.DecodeLastRuneInString(lead)
	return lead == "" || endsWord(r)
}
