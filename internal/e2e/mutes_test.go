package e2e

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/internal/testrig"
)

const (
	muteAccount = `mutation($id: ID!, $until: DateTime, $repostsOnly: Boolean) { mute(userId: $id, until: $until, repostsOnly: $repostsOnly) { user { id } } }`
	muteAWord   = `mutation($word: String!, $until: DateTime) { muteWord(word: $word, until: $until) { mutedWords { word until } } }`
	followATag  = `mutation($tag: String!) { followTag(tag: $tag) { followedTags } }`
)

func fromNow(d time.Duration) string {
	return time.Now().Add(d).UTC().Format("2006-01-02T15:04:05.000Z")
}

func TestMutesHoldUntilTheyLapseOrAreLifted(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	reader, loud, other := site.SignUp("reader"), site.SignUp("loud"), site.SignUp("other")
	post := reader.Post("a post")
	loud.Follow(reader)
	site.Settle()
	for _, c := range []*testrig.Client{other, loud} {
		c.Do(testrig.ToPost("like", post))
		site.Settle()
	}
	heard, soon := []string{"LIKE loud other", "FOLLOW loud"}, fromNow(time.Hour)
	mutes := func() string {
		return reader.Do(`{ mutedUsers { edges { node { handle } until repostsOnly } } }`).Get("mutedUsers.edges").Raw
	}
	seenByLoud := func() string {
		return loud.Do(`{ user(handle: "reader") { followerCount ` + relationship + ` } mutedUsers { edges { cursor } } notifications { unreadCount } }`).Raw
	}
	const suggestions = `{ suggestedUsers { user { handle } } }`
	before := seenByLoud()

	t.Log("a mute of reposts hides no notification")
	reader.Do(muteAccount, vars{"id": loud.ID, "repostsOnly": true})
	assert.JSONEq(t, `[{"node": {"handle": "loud"}, "until": null, "repostsOnly": true}]`, mutes())
	assert.Equal(t, []string{"followsViewer", "viewerMutesReposts"}, standsTo(reader, loud))
	assert.Equal(t, heard, inbox(reader))
	assert.Contains(t, reader.Do(suggestions).Raw, "loud")

	t.Log("a second mute replaces the first, and its account cannot tell")
	reader.Do(muteAccount, vars{"id": loud.ID, "until": soon})
	site.Settle()
	assert.JSONEq(t, `[{"node": {"handle": "loud"}, "until": "`+soon+`", "repostsOnly": false}]`, mutes())
	assert.Equal(t, []string{"followsViewer", "viewerMutes"}, standsTo(reader, loud))
	assert.Equal(t, []string{"LIKE other"}, inbox(reader))
	assert.EqualValues(t, 1, reader.Do(`{ notifications { unreadCount } }`).Get("notifications.unreadCount").Int())
	assert.NotContains(t, reader.Do(suggestions).Raw, "loud")
	assert.Equal(t, before, seenByLoud())

	t.Log("tags and words are one in every spelling")
	for _, tag := range []string{"हिन्दी", "#CAFE\u0301", " ＃ｃａｆé ", "#Café"} {
		reader.Do(followATag, vars{"tag": tag})
	}
	assert.JSONEq(t, `["Café", "हिन्दी"]`, reader.Do(`{ followedTags }`).Get("followedTags").Raw)
	reader.Do(muteAWord, vars{"word": "STRASSE  closed"})
	reader.Do(muteAWord, vars{"word": "#東京"})
	assert.JSONEq(t, `[{"word": "東京", "until": null}, {"word": "Straße closed", "until": "`+soon+`"}]`,
		reader.Do(muteAWord, vars{"word": " Straße\u3000closed\n", "until": soon}).Get("muteWord.mutedWords").Raw)
	assert.JSONEq(t, `{"followedTags": [], "mutedWords": []}`, other.Do(`{ followedTags mutedWords { word } }`).Raw)

	t.Log("bad input changes nothing")
	for _, bad := range []struct {
		query string
		vars  vars
		want  string
	}{
		{muteAccount, vars{"id": loud.ID, "until": fromNow(-time.Minute)}, "BAD_USER_INPUT until"},
		{muteAccount, vars{"id": reader.ID}, "BAD_USER_INPUT userId"},
		{muteAccount, vars{"id": "usr_none"}, "NOT_FOUND userId"},
		{muteAWord, vars{"word": " # "}, "BAD_USER_INPUT word"},
		{muteAWord, vars{"word": "a\x00b"}, "BAD_USER_INPUT word"},
		{muteAWord, vars{"word": strings.Repeat("a", 101)}, "LIMIT_EXCEEDED word"},
		{muteAWord, vars{"word": "東京", "until": fromNow(-time.Minute)}, "BAD_USER_INPUT until"},
		{followATag, vars{"tag": "two words"}, "BAD_USER_INPUT tag"},
		{followATag, vars{"tag": "#123"}, "BAD_USER_INPUT tag"},
	} {
		assert.Equal(t, bad.want, reader.Refused(bad.query, bad.vars), bad.vars)
	}
	assert.Contains(t, mutes(), soon)

	t.Log("time lifts what was timed")
	site.Advance(2 * time.Hour)
	reader, other = site.SignIn("reader", testrig.Password), site.SignIn("other", testrig.Password)
	assert.JSONEq(t, `[]`, mutes())
	assert.Equal(t, heard, inbox(reader))
	assert.JSONEq(t, `[{"word": "東京"}]`, reader.Do(`{ mutedWords { word } }`).Get("mutedWords").Raw)

	t.Log("the rest can be undone, even behind a block")
	toAccount(reader, "mute", loud)
	toAccount(reader, "mute", other)
	assert.Equal(t, []string{other.ID, loud.ID}, listed(reader, `mutedUsers(%s) %s`))
	toAccount(other, "block", reader)
	assert.Equal(t, []string{loud.ID}, listed(reader, `mutedUsers(%s) %s`))
	toAccount(reader, "unmute", other)
	assert.Equal(t, reader.Try(muteAccount, vars{"id": "usr_none"}).Body, reader.Try(muteAccount, vars{"id": other.ID}).Body)
	toAccount(other, "unblock", reader)
	for range 2 {
		assert.Equal(t, []string{"followsViewer"}, toAccount(reader, "unmute", loud))
		assert.JSONEq(t, `{"unfollowTag": {"followedTags": ["हिन्दी"]}, "unmuteWord": {"mutedWords": []}}`,
			reader.Do(`mutation { unfollowTag(tag: "#CAFÉ") { followedTags } unmuteWord(word: "東京") { mutedWords { word } } }`).Raw)
	}
	assert.JSONEq(t, `[]`, mutes())
}

func TestMutesAndRequestsAreExportedAndErased(t *testing.T) {
	t.Parallel()
	site, tag, phrase, until := testrig.Start(t), word(), word(), fromNow(time.Hour)
	leaver, asker, asked := site.SignUp("leaver"), site.SignUp("asker"), site.SignUp("asked")
	setPrivacy(leaver, true)
	setPrivacy(asked, true)
	asker.Follow(leaver)
	leaver.Follow(asked)
	leaver.Do(muteAccount, vars{"id": asker.ID, "until": until, "repostsOnly": true})
	toAccount(asked, "mute", leaver)
	leaver.Do(followATag, vars{"tag": tag})
	leaver.Do(muteAWord, vars{"word": phrase})
	site.Settle()

	body := site.Anonymous().Fetch(http.MethodGet, exportLink(leaver), nil).Body
	archive := contract.Must(zip.NewReader(bytes.NewReader(body), int64(len(body))))(t)
	read := func(name string) string { return string(contract.Must(fs.ReadFile(archive, name))(t)) }
	for name, want := range map[string]string{
		"requests.json":      fmt.Sprintf(`[{"id": %q, "handle": "asker"}]`, asker.ID),
		"sent-requests.json": fmt.Sprintf(`[{"id": %q, "handle": "asked"}]`, asked.ID),
		"mutes.json": fmt.Sprintf(`[{"id": %q, "handle": "asker", "until": %q, "repostsOnly": true}]`,
			asker.ID, contract.Must(time.Parse(time.RFC3339, until))(t).Format(time.RFC3339Nano)),
		"followed-tags.json": fmt.Sprintf(`[{"text": %q}]`, tag),
		"muted-words.json":   fmt.Sprintf(`[{"text": %q}]`, phrase),
	} {
		assert.JSONEq(t, want, read(name), name)
	}
	assert.Contains(t, read("profile.json"), `"private": true`)

	markers := []string{tag, phrase, id.ID(leaver.ID).Key()}
	found := site.Search(markers...)
	for _, marker := range markers {
		require.True(t, found.In(store("social.db", "neo4j"), marker), marker)
	}
	leaver.Do(deleteAccount, vars{"password": testrig.Password})
	assert.Empty(t, listed(asked, receivedRequests))
	awaitErasure(t, site, markers...)
}
