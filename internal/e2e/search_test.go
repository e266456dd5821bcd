package e2e

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/internal/stacktest"
	"tidings/internal/testrig"
)

func foundPosts(c *testrig.Client, query string) []string {
	return testrig.Strings(c.Do(`query($q: String!) { searchPosts(query: $q) { edges { node { id } } } }`, vars{"q": query}).Get("searchPosts.edges.#.node.id"))
}

func foundUsers(c *testrig.Client, query string) []string {
	return testrig.Strings(c.Do(`query($q: String!) { searchUsers(query: $q) { edges { node { handle } } } }`, vars{"q": query}).Get("searchUsers.edges.#.node.handle"))
}

func TestPostsAreFoundAsPeopleTypeThem(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, visitor := site.SignUp("author"), site.Anonymous()
	cafe, tokyo := author.Post("note: a Caf\u00e9 by the river #GoLang"), author.Post("note: 東京都に行く", vars{"language": "ja"})
	korean, plain := author.Post("note: 한글은 쉽다"), author.Post("note: the golang river by night")
	testrig.Until(t, "the posts are indexed", func() bool { return len(foundPosts(visitor, "note")) == 4 })

	for query, want := range map[string][]string{
		"CAFE\u0301": {cafe}, "cafe": {cafe}, "東京": {tokyo}, "한글": {korean}, "#golang": {cafe},
		"by river": {plain, cafe}, `"river by"`: {plain}, `"night`: {plain}, "river OR 東京": {},
		"*:*": {}, "{!": {}, `"`: {}, "riv*": {},
		"river -#golang": {plain}, "from:@Author lang:ja": {tokyo}, "from:nobody": {}, "한글 since:yesterday": {korean}, "note until:2020": {},
	} {
		assert.Equal(t, want, foundPosts(visitor, query), query)
	}
	assert.Equal(t, []string{plain, korean, tokyo, cafe}, listed(visitor, `searchPosts(query: "note", %s) %s`))
	assert.Equal(t, []string{plain, cafe}, listed(visitor, `searchPosts(query: "river by", order: RELEVANCE, %s) %s`))
	assert.Equal(t, []string{cafe, plain}, listed(visitor, `searchPosts(query: "by the", order: RELEVANCE, %s) %s`))
	assert.JSONEq(t, `[{"utf16": [{"start": 8, "end": 12}, {"start": 26, "end": 33}], "utf8": [{"end": 13}, {"end": 34}]}]`,
		visitor.Do(`query($q: String!) { searchPosts(query: $q) { edges { node {
			utf16: highlights(query: $q) { start end } utf8: highlights(query: $q, unit: UTF8) { end } } } } }`,
			vars{"q": "#golang cafe"}).Get("searchPosts.edges.#.node").Raw)
	assert.Equal(t, "query", visitor.Try(`{ searchPosts(query: "since:03/04/2026") { edges { cursor } } }`).Get("errors.0.extensions.field").Str)
}

func TestPostsAreFoundByTheirMedia(t *testing.T) {
	t.Parallel()
	ffmpeg, clip := stacktest.FFmpeg(t), filepath.Join(t.TempDir(), "clip.mp4")
	require.NoError(t, exec.CommandContext(t.Context(), ffmpeg, "-f", "lavfi", "-i", "color=0xc02020:size=96x64:rate=10:duration=1", clip).Run())
	site := testrig.Start(t, "--media-ffmpeg", ffmpeg)
	author, visitor := site.SignUp("author"), site.Anonymous()
	describe := func(media, altText string) {
		author.Do(updateMedia, vars{"input": vars{"id": media, "altText": altText}})
	}
	finds := func(query string, want ...string) {
		t.Helper()
		testrig.Until(t, query, func() bool { return slices.Equal(want, foundPosts(author, query)) })
	}

	photo := author.Upload(testrig.Photo(t, 32, 48))
	describe(photo, "train at a platform")
	still := author.Post("by night", vars{"mediaIds": []string{photo}})
	video := author.Fetch(http.MethodPost, "/media", contract.Must(os.ReadFile(clip))(t)).Get("id").Str
	moving := author.Post("by day", vars{"mediaIds": []string{video}, "visibility": "FOLLOWERS"}) // Not waiting for it to be ready.
	finds("night train Has:Photo shape:portrait", still)
	finds("has:video shape:landscape duration:short colour:red", moving)
	for _, query := range []string{`"night train"`, "has:animation", "has:photo duration:short", "day has:photo"} {
		assert.Empty(t, foundPosts(author, query), query)
	}
	assert.Equal(t, []string{still}, foundPosts(visitor, "has:photo"))
	assert.Empty(t, foundPosts(visitor, "has:video"))

	secret := word()
	describe(video, "draft")
	describe(video, "platform "+secret)
	finds(secret, moving)
	assert.Empty(t, foundPosts(author, "draft"))
	assert.Equal(t, []string{still}, foundPosts(visitor, "platform"))
	author.Delete(still)
	finds("platform", moving)

	secret = secret[3:] // FTS5 stores only the part of a term that differs from the one before.
	testrig.Until(t, "the scan finds the alt text in the index", func() bool { return site.Search(secret).In(store("search.db", "solr"), secret) })
	author.Do(deleteAccount, vars{"password": testrig.Password})
	awaitErasure(t, site, id.ID(author.ID).Key(), secret)
}

func TestAccountsAreFoundAsTheyAreTyped(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, reader, exact := site.SignUp("author"), site.SignUp("reader"), site.SignUp("read")
	author.Do(updateProfile, vars{"input": vars{"displayName": "Widely Read"}})
	testrig.Until(t, "the exact handle leads, then handles, then names", func() bool {
		return slices.Equal([]string{"read", "reader", "author"}, foundUsers(reader, "@Read"))
	})
	assert.Equal(t, []string{exact.ID, reader.ID, author.ID}, listed(reader, `searchUsers(query: "read", %s) %s`))

	exact.Follow(author)
	assert.Equal(t, []string{author.ID, exact.ID, reader.ID}, listed(exact, `searchUsers(query: "read", %s) %s`), "whom one follows comes first")

	exact.Do(testrig.ToAccount("block", reader.ID))
	assert.Equal(t, []string{"reader", "author"}, foundUsers(reader, "read"))
	assert.Equal(t, []string{"author", "read"}, foundUsers(exact, "read"))

	author.Do(updateProfile, vars{"input": vars{"displayName": nil}})
	testrig.Until(t, "the old name is forgotten", func() bool { return len(foundUsers(reader, "widely")) == 0 })
}
