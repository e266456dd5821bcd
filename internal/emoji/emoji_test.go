package emoji_test

import (
	"strings"
	"testing"

	"github.com/forPelevin/gomoji"
	"github.com/stretchr/testify/assert"

	"tidings/internal/emoji"
)

func TestEachSpellingOfAnEmojiIsTheSameOne(t *testing.T) {
	const scotland = "🏴\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F"
	for qualified, spellings := range map[string][]string{
		"👍":                      {"👍\uFE0F", " 👍\n", "\u3000👍"},
		"👍🏽":                     {"👍\uFE0F🏽"},
		"❤\uFE0F":                {"❤", "❤\uFE0E"},
		"1\uFE0F\u20E3":          {"1\u20E3"},
		"🇯🇵":                     nil,
		scotland:                 nil,
		"👨\u200D👩\u200D👧\u200D👦": nil,
		"🏳\uFE0F\u200D⚧\uFE0F":   {"🏳\u200D⚧", "🏳\uFE0F\u200D⚧"},
		"🙂\u200D↔\uFE0F":         {"🙂\u200D↔"},
		"\U0001FAE9":             nil,
	} {
		for _, typed := range append(spellings, qualified) {
			parsed, ok := emoji.Parse(typed)
			assert.True(t, ok, "%+q", typed)
			assert.Equal(t, qualified, parsed.Qualified(), "%+q", typed)
		}
	}
}

func TestWhatIsNotOneEmojiIsRefused(t *testing.T) {
	for _, typed := range []string{
		"", " ", "a", "é", "東", "1", "#", "1\uFE0F", ":+1:", "👍👍", "👍 👍", "👍a", "\uFE0F", "\u200D", "🏽", "🦰", "🇯", "🇿🇿", "😋🏻", "🐶\u200D🍕", "☿", "\xff",
		strings.Repeat("👨\u200D", 5000) + "👦",
	} {
		_, ok := emoji.Parse(typed)
		assert.False(t, ok, "%+.20q", typed)
	}
}

func TestTheWholeListIsTakenInItsLongestForm(t *testing.T) {
	distinct := map[emoji.Emoji]bool{}
	for _, entry := range gomoji.AllEmojis() {
		parsed, ok := emoji.Parse(entry.Character)
		if ok {
			distinct[parsed] = true
		}
		if strings.HasPrefix(entry.UnicodeName, "E") && entry.Group != "Component" {
			assert.True(t, ok, entry.UnicodeName)
			assert.GreaterOrEqual(t, len(parsed.Qualified()), len(entry.Character), entry.UnicodeName)
		}
	}
	assert.Equal(t, 3944, len(distinct), "the size of Emoji 17.0")
}
