package markup_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/markup"
)

// marked returns body with each entity in «», and the entities' values.
func marked(body string) (string, []string) {
	var out strings.Builder
	var values []string
	at := 0
	for _, e := range markup.Parse(body) {
		out.WriteString(body[at:e.Start] + "«" + body[e.Start:e.End] + "»")
		at, values = e.End, append(values, e.Value)
	}
	return out.String() + body[at:], values
}

var unmark = strings.NewReplacer("«", "", "»", "")

var examples = map[string][]string{
	"a tag is whole in any script": {
		"«#हिन्दी» «#می\u200cروم» «#น้ำ» «＃東京»、«#cafe\u0301»", "«#GoLang», «#go_1» («#2b»)", "❤️«#love»", "«#東京»・«#大阪»",
	},
	"not every # starts a tag": {"C#sharp &#x27; #1 # a #️⃣ #_"},
	"mentions":                 {"«@Sam», «＠ｓａｍ»さん **«@sam»** «@a»/«@b» RT«@sam» «@sam»'s"},
	"not every @ starts a mention": {
		"sam@example.org @sam@example.org @café @cafe\u0301 art@example.org d*@n @" + strings.Repeat("a", 31),
	},
	"a link holds no tag and no mention": {
		"«https://example.org/a#part» «https://example.org/?to=@sam» «example.org/@sam»", "http://localhost/#part ftp://example.org/@sam",
	},
	"a link ends where the sentence goes on": {
		"«https://example.org/a»。«#東京»", "«https://example.org/b»\u3000«@sam»", "(«https://example.org/a_(b)»), «example.org»!",
		"[a](«https://example.org/a») '«https://example.org/a»'", "«https://example.org»😀 «https://example.org/a»😀", "so...«example.org»...",
		"«https://ja.wikipedia.org/wiki/東京»、«https://example.org/a»を見て«https://example.org/»です", "«#東京»«https://example.org»", "«https://example.org».次に",
		"«https://example.org/a»\u202egpj.exe", `«https://example.org/a»"onclick="x`,
	},
	"hosts": {"«http://192.0.2.1:8080/a» «https://wiki.internal» «https://пример.рф» «me.github.io» «example.co.za» «example.中国»的"},
	"not every dot makes a link": {
		"node.js 3.14 e.g. Done.It works 1.中国 src/main.py sam.co@example.org", "javascript:alert(1) javascript://example.org/%0aalert(1)",
		"https://bank.example@example.org/ https://a℀b.org",
	},
}

func TestEntitiesAndTheirOffsets(t *testing.T) {
	for name, texts := range examples {
		for _, want := range texts {
			got, _ := marked(unmark.Replace(want))
			assert.Equal(t, want, got, name)
		}
	}
}

func TestValues(t *testing.T) {
	_, values := marked("＃GoLang ＠Sam Example.ORG/A?b=c&d#e HTTP://Bücher.example:81/it's/ü%20100%")
	assert.Equal(t, []string{"GoLang", "Sam", "https://example.org/A?b=c&d#e", "http://xn--bcher-kva.example:81/it%27s/%C3%BC%20100%25"}, values)
}

func TestIsHashtag(t *testing.T) {
	for tag, want := range map[string]bool{"go": true, "हिन्दी": true, "1a": true, "": false, "12": false, "#go": false, "two words": false, "a-b": false} {
		assert.Equal(t, want, markup.IsHashtag(tag), tag)
	}
}

func FuzzParse(f *testing.F) {
	for _, texts := range examples {
		for _, body := range texts {
			f.Add(unmark.Replace(body))
		}
	}
	f.Fuzz(func(t *testing.T, body string) {
		at := 0
		for _, e := range markup.Parse(body) {
			require.True(t, at <= e.Start && e.Start < e.End && e.End <= len(body))
			switch at = e.End; e.Kind {
			case markup.Link:
				link, err := url.Parse(e.Value)
				require.NoError(t, err)
				require.Contains(t, []string{"http", "https"}, link.Scheme)
				require.Nil(t, link.User)
				require.Regexp(t, `^[A-Za-z0-9._~:/?#\[\]@!$&()*+,;=%-]+$`, e.Value)
			case markup.Hashtag:
				require.True(t, markup.IsHashtag(e.Value))
			case markup.Mention:
				require.True(t, strings.HasSuffix(body[:e.End], e.Value))
			}
		}
	})
}
