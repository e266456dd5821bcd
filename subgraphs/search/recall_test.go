package search_test

import (
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/id"
)

const queriesPerLanguage = 50

// TestRecallOnRealInput compares search with a scan that knows only lower case: for whole words, or for any
// stretch of letters in the languages that are matched by adjacent characters. Folding finds more
// than that scan does, which counts against precision.
func TestRecallOnRealInput(t *testing.T) {
	dir := os.Getenv("TIDINGS_TESTDATA")
	if dir == "" {
		t.Skip("set TIDINGS_TESTDATA to a folder with text/sentences.tsv, a language code and a sentence on each line")
	}
	s := newSite(t)
	// Posts arrive a second apart.
	s.ids = id.NewSource(func() time.Time { s.now = s.now.Add(time.Second); return s.now })
	var posts []id.ID
	var texts []string // The words of each post, between spaces.
	languages := map[string][]string{}
	for line := range strings.Lines(string(contract.Must(fs.ReadFile(os.DirFS(dir), "text/sentences.tsv"))(t))) {
		language, sentence, _ := strings.Cut(line, "\t")
		text := " " + strings.Join(strings.FieldsFunc(strings.ToLower(sentence), func(r rune) bool {
			return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number)
		}), " ") + " "
		posts, texts = append(posts, s.write(sentence)), append(texts, text)
		languages[language] = append(languages[language], text)
	}
	require.NoError(t, s.Reindex(t.Context(), func(int) {}))

	random := rand.New(rand.NewPCG(1, 1))
	for _, language := range slices.Sorted(maps.Keys(languages)) {
		var expected, found, agreed float64
		for range queriesPerLanguage {
			needle := sample(random, languages[language][random.IntN(len(languages[language]))])
			results := id.Set(s.all(s.newest, needle, 100))
			found += float64(len(results))
			for i, text := range texts {
				if strings.Contains(text, needle) {
					expected++
					if results[posts[i]] {
						agreed++
					}
				}
			}
		}
		t.Logf("%s: recall %.4f, precision %.4f, %.0f matches", language, agreed/expected, agreed/found, expected)
		assert.GreaterOrEqual(t, agreed/expected, 0.99, language)
	}
}

// sample picks a word with its spaces, or up to four characters of a word in an unspaced script.
func sample(random *rand.Rand, sentence string) string {
	words := strings.Fields(sentence)
	word := words[random.IntN(len(words))]
	runs := strings.FieldsFunc(word, func(r rune) bool {
		return !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
	})
	if len(runs) == 0 {
		return " " + word + " "
	}
	run := []rune(runs[random.IntN(len(runs))])
	start := random.IntN(len(run))
	return string(run[start:min(len(run), start+1+random.IntN(4))])
}
