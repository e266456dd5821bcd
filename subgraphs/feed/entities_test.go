package feed

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestHashtags(t *testing.T) {
	for body, want := range map[string][]string{
		"#GoLang and #golang, (#tea)":       {"GoLang", "tea"},
		"#café #cafe\u0301":                 {"café"},
		"#हिन्दी":                           {"हिन्दी"},
		"#می\u200cخواهم":                    {"می\u200cخواهم"},
		"#น้ำท่วม":                          {"น้ำท่วม"},
		"今日は。＃東京タワー、行く":                     {"東京タワー"},
		"❤\ufe0f#love #2026goals":           {"love", "2026goals"},
		"https://example.org/a#part":        nil,
		"example.org/#part":                 nil,
		"https://example.org/a。#次":          {"次"},
		"https://example.org/a\u3000#next":  {"next"},
		"C#sharp &#x27; #1 # #\ufe0f\u20e3": nil,
	} {
		hashtags, _ := tagsAndHandles(body)
		assert.Equal(t, want, hashtags, body)
	}
}

func TestMentions(t *testing.T) {
	for body, want := range map[string][]string{
		"@Sam, @sam and (@demo_2).":    {"Sam", "demo_2"},
		"こんにちは＠ｓａｍさん":                  {"ｓａｍ"},
		"https://example.org/?to=@sam": nil,
		"sam@example.org":              nil,
		"@sam@example.org":             nil,
		"@café @cafe\u0301 @":          nil,
	} {
		_, handles := tagsAndHandles(body)
		assert.Equal(t, want, handles, body)
	}
}
