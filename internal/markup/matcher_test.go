package markup_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"tidings/internal/markup"
)

func TestMutedWords(t *testing.T) {
	for word, texts := range map[string]struct{ with, without []string }{
		"cat":        {[]string{"Cat!", "#cat", "my CAT's", "ｃａｔ", "category, cat", "_cat_", "c\u00ada\u200bt", "私のcatです", "cat™"}, []string{"category", "bobcat", "cats", "cat5", "ca t", ""}},
		"#cat":       {[]string{"a ＃Cat."}, []string{"cat", "#cats"}},
		"Ice cream":  {[]string{"ICE\ncream", "ice\u00a0cream"}, []string{"nice cream", "ice and cream"}},
		"cafe\u0301": {[]string{"CAFÉ", "cafe\u0301"}, []string{"cafe", "cafés"}},
		"straße":     {[]string{"STRASSE"}, []string{"Hauptstraße"}},
		"istanbul":   {[]string{"İstanbul", "I\u0307stanbul"}, []string{"istanbullu"}},
		"don't":      {[]string{"Don’t"}, []string{"dont"}},
		"c++":        {[]string{"C++20"}, []string{"abc++", "c"}},
		"कम":         {[]string{"बहुत कम है"}, []string{"कमी", "कमल"}},
		"東京":         {[]string{"今日は東京タワーへ"}, []string{"京都"}},
		"ｻｯｶｰ":       {[]string{"サッカーボール"}, []string{"サッカ"}},
		"한글":         {[]string{"한글은", "\u1112\u1161\u11ab\u1100\u1173\u11af"}, []string{"한그루"}},
		"น้ำ":        {[]string{"ดื่มน้ำเย็น"}, []string{"นำ"}},
		"❤️":         {[]string{"I❤you"}, []string{"💙"}},
		"👍":          {[]string{"ok👍🏽"}, []string{"👎"}},
		"🇸🇪":         {[]string{"🇺🇸🇸🇪"}, []string{"🇺🇸🇪🇸"}},
	} {
		assert.Equal(t, markup.Comparable(word), markup.Comparable(markup.Comparable(word)))
		matcher := markup.NewMatcher([]string{"unrelated", " " + word + " "})
		for _, body := range texts.with {
			assert.True(t, matcher.Matches(body), "%q in %q", word, body)
		}
		for _, body := range texts.without {
			assert.False(t, matcher.Matches(body), "%q in %q", word, body)
		}
	}
}

func TestNoWordsMatchNothing(t *testing.T) {
	for _, matcher := range []*markup.Matcher{nil, markup.NewMatcher(nil), markup.NewMatcher([]string{"", " \u200b"})} {
		assert.False(t, matcher.Matches("any text, at all"))
	}
}
