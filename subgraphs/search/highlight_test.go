package search_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"tidings/internal/contract"
	"tidings/internal/text"
	"tidings/subgraphs/search"
)

func TestHighlights(t *testing.T) {
	s := newSite(t)
	for _, c := range [][3]string{
		{"Train to the night train, by night", `"night train" -to`, "Train to the [night train], by night"},
		{"trains, train", "train has:photo from:train", "trains, [train]"},
		{"Cafe\u0301 or CAFÉ, Straße", "cafe strasse", "[Cafe\u0301] or [CAFÉ], [Straße]"},
		{"#GoLang and golang", "#golang", "[#GoLang] and golang"},
		{"#GoLang and golang", "#golang golang", "[#GoLang] and [golang]"},
		{"明日、東京都へ", "東京 京都", "明日、[東京都]へ"},
		{"ﾊﾟｽﾜｰﾄﾞとバス", "パス", "[ﾊﾟｽ]ﾜｰﾄﾞとバス"},
		{"한글은 쉽다", "한글", "[한글]은 쉽다"},
		{"ฉันดื่มน้ำ", "ด", "ฉัน[ดื่]มน้ำ"},
		{"ok 👍🏽 hy\u00adphen™", "👍 hyphen", "ok [👍🏽] [hy\u00adphen]™"},
		{"nothing here", "*:*", "nothing here"},
	} {
		body, marked, read := c[0], "", 0
		for _, span := range contract.Must(s.Highlights(body, c[1], text.UTF8))(t) {
			marked, read = marked+body[read:span.Start]+"["+body[span.Start:span.End]+"]", span.End
		}
		assert.Equal(t, c[2], marked+body[read:])
	}

	for unit, want := range map[text.Unit][]*search.Span{text.UTF16: {{Start: 3, End: 7}, {Start: 8, End: 12}}, text.CodePoints: {{Start: 2, End: 6}, {Start: 7, End: 11}}, text.UTF8: {{Start: 5, End: 10}, {Start: 11, End: 15}}} {
		assert.Equal(t, want, contract.Must(s.Highlights("🦉 café cafe", "cafe", unit))(t))
	}
}
