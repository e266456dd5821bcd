package e2e

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"tidings/internal/testrig"
)

const ownPosts = `me { posts(%s) %s }`

func readPost(c *testrig.Client, post, selection string) gjson.Result {
	return c.Do(`query($id: ID!) { post(id: $id) { `+selection+` } }`, vars{"id": post}).Get("post")
}

func TestAPostKeepsItsTextAndFindsItsMarkup(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author := site.SignUp("author")
	site.SignUp("Reader")

	for text, want := range map[string]string{
		" <b>#GoLang</b> \"#golang\"\n@READER @nobody ":                   `{"hashtags": ["GoLang"], "mentions": [{"handle": "Reader"}]}`,
		"#हिन्दी #می\u200cروم #น้ำ":                                       `{"hashtags": ["हिन्दी", "می\u200cروم", "น้ำ"], "mentions": []}`,
		"https://example.org/a#part https://example.org/?to=@reader":      `{"hashtags": [], "mentions": []}`,
		"https://example.org/a。#東京 https://example.org/b\u3000@reader":    `{"hashtags": ["東京"], "mentions": [{"handle": "Reader"}]}`,
		strings.Repeat("👩\u200d👩\u200d👧", 500) + strings.Repeat("a", 500): `{"hashtags": [], "mentions": []}`,
	} {
		post := author.Post(text)
		assert.Equal(t, text, readPost(author, post, "text").Get("text").Str)
		assert.JSONEq(t, want, readPost(author, post, "hashtags mentions { handle }").Raw)
	}
}

func TestARetriedPostIsMadeOnce(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, other := site.SignUp("author"), site.SignUp("other")
	parent, key := other.Post("a question"), vars{"idempotencyKey": "k"}
	retry := fmt.Sprintf(`mutation { createPost(input: {text: "an answer", replyToId: %q, mediaIds: [%q], idempotencyKey: "k"}) { post { id } } }`,
		parent, author.Upload(testrig.Photo(t, 16, 16)))

	atOnce(t, []*testrig.Client{author}, retry, retry, retry, retry)
	assert.EqualValues(t, 1, readPost(author, parent, "replyCount").Get("replyCount").Int())
	other.Delete(parent)
	first := author.Do(retry).Get("createPost.post.id").Str

	assert.Equal(t, []string{first}, listed(author, ownPosts))
	assert.NotEqual(t, first, other.Post("a key is one account's own", key))

	author.Delete(first)
	assert.Empty(t, author.Post("a late retry", key))
	assert.Empty(t, listed(author, ownPosts))
}

func TestCountsEqualTheRowsHoweverReactionsRace(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, reader := site.SignUp("author"), site.SignUp("reader")
	both, post := []*testrig.Client{author, reader}, author.Post("hello")
	like, unlike, repost, undo := testrig.ToPost("like", post), testrig.ToPost("unlike", post), testrig.ToPost("repost", post), testrig.ToPost("undoRepost", post)
	const tally = "likeCount repostCount viewerLiked viewerReposted"

	atOnce(t, both, like, unlike, like, unlike, repost, undo, repost, undo)
	assert.Len(t, listed(reader, `post(id: "`+post+`") { likedBy(%s) %s }`), int(readPost(reader, post, tally).Get("likeCount").Int()))

	atOnce(t, both, like, like, repost, repost)
	assert.JSONEq(t, `{"likeCount": 2, "repostCount": 2, "viewerLiked": true, "viewerReposted": true}`, readPost(reader, post, tally).Raw)

	atOnce(t, both[1:], unlike, unlike, undo, undo)
	assert.JSONEq(t, `{"likeCount": 1, "repostCount": 1, "viewerLiked": false, "viewerReposted": false}`, readPost(reader, post, tally).Raw)
}

func TestAThreadOutlivesItsDeletedPosts(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, reader := site.SignUp("author"), site.SignUp("reader")
	post := author.Post("a question")
	answer := vars{"replyToId": post}
	kept, dropped := reader.Post("an answer", answer), reader.Post("a slip", answer)
	aside := reader.Post("for @author", answer, vars{"visibility": "MENTIONED"})

	reader.Delete(dropped)
	reader.Delete(dropped)

	assert.Equal(t, []string{aside, kept}, listed(author, `post(id: "`+post+`") { replies(%s) %s }`))
	assert.JSONEq(t, `{"replyCount": 1}`, readPost(author, post, "replyCount").Raw, "only public replies are counted")

	author.Delete(post)
	assert.JSONEq(t, `{"text": "an answer", "replyTo": null}`, readPost(reader, kept, "text replyTo { id }").Raw)
}

func TestEntitiesSliceTheTextInEachUnit(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, sam := site.SignUp("author"), site.SignUp("sam")
	const family = "👩\u200d👩\u200d👧"
	text := family + " #cafe\u0301 @Sam @later 𠮷 https://example.org/a#part。#café ＠ｓａｍ"
	post := author.Post(text)
	reader := site.SignUp("later")

	for unit, cut := range map[string]func(start, end int64) string{
		"":                   func(start, end int64) string { return string(utf16.Decode(utf16.Encode([]rune(text))[start:end])) },
		"(unit: UTF8)":       func(start, end int64) string { return text[start:end] },
		"(unit: CODE_POINT)": func(start, end int64) string { return string([]rune(text)[start:end]) },
	} {
		var found []string
		for _, e := range readPost(reader, post, "entities"+unit+" { kind start end value account { id } }").Get("entities").Array() {
			found = append(found, e.Get("kind").Str+" "+cut(e.Get("start").Int(), e.Get("end").Int())+" "+cmp.Or(e.Get("account.id").Str, e.Get("value").Str))
		}
		assert.Equal(t, []string{
			"HASHTAG #cafe\u0301 cafe\u0301", "MENTION @Sam " + sam.ID, "LINK https://example.org/a#part https://example.org/a#part",
			"HASHTAG #café café", "MENTION ＠ｓａｍ " + sam.ID,
		}, found, unit)
	}
	assert.JSONEq(t, `{"hashtags": ["cafe\u0301"], "mentions": [{"handle": "sam"}]}`, readPost(reader, post, "hashtags mentions { handle }").Raw)

	sam.Do(testrig.ToAccount("block", reader.ID))
	assert.Equal(t, []string{"HASHTAG", "LINK", "HASHTAG"}, testrig.Strings(readPost(reader, post, "entities { kind }").Get("entities.#.kind")))

	author.Post(strings.Repeat("a", 999) + family)
	for _, long := range []string{strings.Repeat("a", 1000) + family, strings.Repeat("👩\u200d", 1500) + "👧"} {
		assert.Equal(t, "LIMIT_EXCEEDED text", author.Refused(testrig.CreatePost, postInput(vars{"text": long})))
	}
}
