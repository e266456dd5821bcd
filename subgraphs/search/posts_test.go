package search_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/auth"
	"tidings/internal/events"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/page"
)

func TestWhatAQueryMatches(t *testing.T) {
	s := newSite(t)
	family := "👨\u200d👩\u200d👧"
	for _, c := range []struct {
		text, tag    string
		hits, misses []string
	}{
		{"The quick brown fox", "", []string{"FOX quick", "fox,quick", `"quick brown"`, `fox “The Quick”`, `"fox quick`, "ｆｏｘ"},
			[]string{"quick dog", `"brown quick"`, `“brown quick”`, "qui", "qui*", "#fox", "fox OR dog"}},
		{"Learning #GoLang, day #1", "GoLang", []string{"#golang", "＃GOLANG!", "golang", "day #GoLang", "#1"}, []string{"#go", "#learning", "#golang#day"}},
		{"café #Crème", "Crème", []string{"cafe\u0301", "CAFÉ", "cafe", "#creme", "#cre\u0300me"}, []string{"caf"}},
		{"cafe\u0301 Straße İstanbul ılık Đường Łódź œuf", "", []string{"café", "STRASSE", "istanbul", "ILIK", "duong", "lodz", "oeuf"}, nil},
		{"Мой ΟΔΟΣ", "", []string{"мой", "МОИ\u0306", "οδος"}, []string{"мои"}},
		{"Thanks @Sam_b, l’homme doesn't e-mail 3.14", "", []string{"@sam_B", "homme", "doesn’t", "e-mail", "3.14"}, []string{"14.3"}},
		{"明日、東京でiPhoneを買う", "", []string{"東京", "京", "iphone", "東京　買う", "でiPhoneを", `"明日、東京"`}, []string{"京東", "日東", "東で"}},
		{"한글은 쉽다", "", []string{"한글", "글", "\u1112\u1161\u11ab글", `"한글은 쉽다"`}, []string{"하", "은쉽"}},
		{"ㅋㅋㅠㅠ 하ㄳ", "", []string{"ㅋㅋ", "ㅠㅠ", "ㅋㅠ", "하"}, []string{"큐", "ㅠㅋ"}},
		{"a #COVID-19 shot, #NASA’s launch", "COVID", []string{"#COVID-19", "#covid", "#NASA’s"}, []string{"#COVID-20"}},
		{"パスワード", "", []string{"パス", "ﾊﾟｽ", "ハ\u309aス", "ワード"}, []string{"バス", "ハス", "ワド"}},
		{"ฉันดื่มน้ำ #ป่าไม้", "ป่าไม้", []string{"น้ำ", "ดื่ม", "ฉ", "#ป่าไม้"}, []string{"ดืม", "ปา", "#ป่า", "#ปาไม"}},
		{"मुझे #हिन्दी पसंद है।", "हिन्दी", []string{"हिन्दी", "#हिन्दी", "है"}, []string{"हिन", "ह", "#हिन", "पसद"}},
		{"#می\u200cخواهم بروم", "می\u200cخواهم", []string{"می\u200cخواهم", "میخواهم", "#می\u200cخواهم"}, []string{"خواهم", "#می"}},
		{"home" + family + "👍🏽❤️🇯🇵 #️⃣", "", []string{family, "👍", "❤", "🇯🇵", "home", "#️⃣"}, []string{"👩", "🇵🇯", "👎"}},
		{"Tidings™ hy\u00adphen", "", []string{"tidings", "hyphen"}, nil},
		{"see https://example.org/a#part", "", []string{"example.org", "https://example.org/a#part"}, []string{"#part"}},
		{"not near terms and tags", "", []string{"NOT", "NEAR(terms", "terms:and", "{!terms}", "tags*", `^not "`, "AND"},
			[]string{"*:*", "{!", `"`, `""`, "#", "...", "\u0301", "tags:terms"}},
		{strings.Repeat("я", 200), "", []string{strings.Repeat("Я", 200)}, []string{"яя"}},
	} {
		post := s.post(c.text, c.tag)
		for _, query := range c.hits {
			assert.Contains(t, s.all(s.newest, query, 20), post, "%q should find %q", query, c.text)
		}
		for _, query := range c.misses {
			assert.NotContains(t, s.all(s.newest, query, 20), post, "%q should not find %q", query, c.text)
		}
	}
}

func TestUnusableQueries(t *testing.T) {
	s := newSite(t)
	for query, code := range map[string]fault.Code{
		"": fault.BadUserInput, "\u3000": fault.BadUserInput, "a\x00": fault.BadUserInput,
		strings.Repeat("a", 257): fault.LimitExceeded, strings.Repeat("👨\u200d", 500): fault.LimitExceeded,
	} {
		for _, find := range []finder{s.newest, s.FindProfiles} {
			_, err := find(t.Context(), auth.Viewer{}, query, page.Request{Size: 1})
			require.True(t, fault.Is(err, code), "%.20q: %v", query, err)
			assert.Equal(t, "query", fault.Public(err).Field)
		}
	}
}

func TestPagesAreNewestFirstAndRefilled(t *testing.T) {
	s := newSite(t)
	var want []id.ID
	for i := range 90 {
		post := s.write("news")
		if s.hidden[post] = i%30 > 2; !s.hidden[post] {
			want = slices.Insert(want, 0, post)
		}
	}
	require.NoError(t, s.Reindex(t.Context(), func(int) {}))
	assert.Equal(t, want, s.all(s.newest, "news", 2))

	clear(s.hidden)
	assert.Len(t, s.all(s.newest, "news", 50), 90, "visibility is decided at read time")
}

func TestSearchFailsClosed(t *testing.T) {
	s := newSite(t)
	s.post("news")
	s.name("news", "")
	s.outage = errors.New("down")
	for _, find := range []finder{s.newest, s.best, s.FindProfiles} {
		found, err := find(t.Context(), auth.Viewer{}, "news", page.Request{Size: 1})
		require.ErrorIs(t, err, s.outage)
		assert.Empty(t, found.Items)
	}
}

func TestADeletedPostStaysGone(t *testing.T) {
	s := newSite(t)
	post := s.post("regret", "regret")
	live := s.posts[post]
	deleted := live
	deleted.Deleted, deleted.Version = true, 2
	s.posts[post] = deleted
	s.deliver(events.PostChanged{PostID: post, Deleted: true})

	s.posts[post] = live // As a slower worker read it, before the deletion.
	s.deliver(events.PostChanged{PostID: post})
	assert.Empty(t, s.all(s.newest, "regret", 20))
	assert.Empty(t, s.all(s.newest, "#regret", 20))
}

func TestReindexFindsWhatWasMissedAndKeepsAnswering(t *testing.T) {
	s := newSite(t)
	s.name("author", "")
	known := s.post("known")
	for range 250 {
		s.write("missed")
	}
	done := 0
	require.NoError(t, s.Reindex(t.Context(), func(n int) {
		done += n
		assert.Equal(t, []id.ID{known}, s.all(s.newest, "known", 20))
	}))
	assert.Equal(t, 252, done)
	assert.Len(t, s.all(s.newest, "missed", 100), 250)
}
