package search_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/subgraphs/search"
)

func TestOperators(t *testing.T) {
	s := newSite(t)
	names := map[id.ID]string{}
	publish := func(name, at, author string, post search.Post) {
		s.now, _ = time.Parse(time.DateTime, at)
		names[s.publish(author, post).ID] = name
	}
	publish("a", "2026-02-28 23:59:59", "author", search.Post{Text: "night train at -5 --fast", Language: "en-GB"})
	publish("b", "2026-03-01 00:00:00", "reader", search.Post{Text: "train by night #Travel", Hashtags: []string{"Travel"}, Language: "pt-BR"})
	publish("c", "2026-03-13 18:30:00", "author", search.Post{Text: "day train 東京", Language: "pt"})
	publish("d", "2026-03-14 09:00:00", "critic", search.Post{Text: "from: the well-known train"})
	s.viewer.UserID = "usr_critic"

	for want, queries := range map[string][]string{
		"dc":  {"train -night", "-NIGHT", "train －night", "since:2026-03-13", "since:13/03/2026", "since:3/13/2026", "since:Yesterday", "train since: 2026-03-13."},
		"dcb": {`train -"night train"`, "train -“night train”", "-lang:en", "since:2026-03", "since:2026/3/1", "since:20260301", "since:1-Mar-2026", "since:2026年3月1日", "-until:2026-02"},
		"dca": {"train -#travel", "-from:reader"},
		"dba": {"train -東京"},
		"ca":  {"from:author", "from: author", `from:"author" train`, "from:author. train", "train -from: me -#travel", "From:@Author train", "from:author from:nobody", "train -from:me -#travel"},
		"cba": {"from:author from:reader", "lang:en lang:pt", "until:2026-03-13", "until:13.03.2026"},
		"cb":  {"lang:pt", "LANG:PT", "lang:por", "since:2026-03-01 until:2026-03-13", "since:2026 since:2026-03-01 until:2027 until:yesterday"},
		"b":   {"lang:pt_br", "since:2026-03-01 until:2026-03-01", "since:2026-03-01T01:00:00+01:00 until:2026-03-01T00:00:00Z", `night-"by night"`},
		"a":   {"-5", "--fast", "until:2026-02-28", "from:author -lang:pt"},
		"d":   {"from:me", `"from: the"`, "well-known", "since:today"},
		"":    {"from:nobody", "train -train", "-", "- -", `-""`, "lang:de", "until:1900", "since:2027", `"from:author"`},
	} {
		for _, query := range queries {
			got := ""
			for _, post := range s.all(s.newest, query, 2) {
				got += names[post]
			}
			assert.Equal(t, want, got, query)
			assert.Len(t, s.all(s.best, query, 2), len(want), query)
		}
	}

	for query, message := range map[string]string{
		"since:03/04/2026": "could be 2026-04-03 or 2026-03-04",
		"until:2026-02-30": "until: is not followed by a date",
		"since:soon":       "since: is not followed by a date",
		"lang:portuguese":  "the code of a language",
	} {
		_, err := s.newest(t.Context(), s.viewer, query, page.Request{Size: 1})
		require.True(t, fault.Is(err, fault.BadUserInput), "%s: %v", query, err)
		assert.Contains(t, fault.Public(err).Message, message)
	}
}
