package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/testrig"
)

func get(c *testrig.Client, query string) testrig.Response {
	return c.Fetch(http.MethodGet, "/graphql?query="+url.QueryEscape(query), nil)
}

// members returns those of a header that is a list, in lower case.
func members(response testrig.Response, header string) []string {
	return strings.Fields(strings.ReplaceAll(strings.ToLower(strings.Join(response.Header.Values(header), ",")), ",", " "))
}

func TestOnlyPublicReadsOfCallersWithoutAnAccountMayBeShared(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, nobody := site.SignUp("author"), site.Anonymous()
	photo := author.Upload(testrig.Photo(t, 32, 32))
	post := author.Post("a photo", vars{"mediaIds": []string{photo}})
	assertUnshared := func(c *testrig.Client, query string) {
		t.Helper()
		assert.Regexp(t, `^(private|no-store)`, get(c, query).Header.Get("Cache-Control"), query)
	}

	for _, query := range []string{
		`{ user(handle: "author") { handle followerCount avatar { id } followers { edges { node { id } } pageInfo { hasNextPage } } } }`,
		`{ user(handle: "author") { posts { edges { cursor node { text author { handle } replies { edges { node { id } } } } } } } }`,
		`{ searchPosts(query: "photo") { edges { node { text } } } searchUsers(query: "a") { edges { node { handle } } } }`,
		fmt.Sprintf(`{ node(id: %q) { id ... on Post { likeCount media { renditions { url } } } } }`, post),
		fmt.Sprintf(`{ media(id: %q) { width } }`, photo),
		fmt.Sprintf(`{ post(id: %q) { text viewerLiked @include(if: false) } }`, post),
	} {
		response := get(nobody, query)
		require.Empty(t, response.Get("errors").Raw)
		assert.Subset(t, members(response, "Cache-Control"), []string{"public", "max-age=60"}, query)
		assert.Contains(t, members(response, "Vary"), "authorization", query)
		assert.NotContains(t, members(response, "Vary"), "ect", query)
		assertUnshared(author, query)
	}

	for _, query := range []string{
		`{ me { id } }`,
		`{ suggestedUsers { reason } }`,
		`{ homeFeed { liveCursor } }`,
		`{ notifications { unreadCount } }`,
		`{ user(handle: "author") { email } }`,
		`{ user(handle: "author") { viewerFollows } }`,
		`{ user(handle: "author") { posts(first: 1000) { edges { cursor } } } }`, // An error.
		fmt.Sprintf(`{ post(id: %q) { viewerLiked } }`, post),
	} {
		assertUnshared(nobody, query)
		assertUnshared(author, query)
	}

	best := fmt.Sprintf(`{ post(id: %q) { likeCount media { best { url } } } }`, post)
	first := get(nobody, best)
	assert.Contains(t, members(first, "Cache-Control"), "public")
	assert.Subset(t, members(first, "Vary"), strings.Fields(strings.ToLower(strings.Join(deviceHeaders(), " "))))

	holder := nobody.With("If-None-Match", first.Header.Get("ETag"))
	assert.Equal(t, http.StatusNotModified, get(holder, best).Status)
	author.Do(testrig.ToPost("like", post))
	assert.EqualValues(t, 1, get(holder, best).Get("data.post.likeCount").Int())
}
