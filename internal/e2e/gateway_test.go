package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/graph"
	"tidings/internal/testrig"
)

func TestOnlyListedOriginsMayReadAnswers(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t, "--cors-origins", "HTTPS://App.example.org:443/, https://*.example.net")
	for origin, allowed := range map[string]bool{"https://app.example.org": true, "https://a.example.net": true, "https://example.com": false} {
		page := site.Anonymous().With("Origin", origin)
		for _, path := range []string{"/graphql", "/media"} {
			preflight := page.With("Access-Control-Request-Method", "POST", "Access-Control-Request-Headers", "authorization,tidings-formats").
				Fetch(http.MethodOptions, path, nil).Header
			assert.Equal(t, allowed, preflight.Get("Access-Control-Allow-Origin") == origin, origin)
			assert.Empty(t, preflight.Get("Access-Control-Allow-Credentials"))
		}
		answer := page.Fetch(http.MethodGet, "/graphql?query={__typename}", nil).Header
		assert.Equal(t, allowed, answer.Get("Access-Control-Allow-Origin") == origin, origin)
		assert.Contains(t, answer.Values("Vary"), "Origin")
	}
}

func TestACostlyOperationIsRefusedBeforeAnyStoreIsAsked(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	reader := site.SignUp("reader")
	const nested = `query($n: Int) { me { followers(first: $n) { edges { node { followers(first: $n) { edges { node {
		followers(first: $n) { edges { node { handle } } } } } } } } } } }`
	reader.Do(nested, vars{"n": 20})
	assert.Zero(t, site.StoreCalls(reader, func() { assert.Equal(t, "LIMIT_EXCEEDED", reader.Refused(nested, vars{"n": 100})) }))
}

func TestAResponseCannotGrowWithoutEnd(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author := site.SignUp("author")
	post := author.Post(strings.Repeat("👍🏽", 1000))
	query := `query($id: ID!) {` + aliased(70, `post(id: $id) { ...Text }`) + `} fragment Text on Post {` + aliased(70, "text") + `}`
	assert.Equal(t, "LIMIT_EXCEEDED", author.Refused(query, vars{"id": post}))
}

func TestListsWithoutAPageSizeCannotMultiplyWithoutEnd(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author := site.SignUp("author")
	var tags strings.Builder
	for i := range 150 {
		fmt.Fprintf(&tags, "#t%d ", i)
	}
	post := author.Post(tags.String())
	query := `query($id: ID!) {` + aliased(45, `post(id: $id) { ...Tags }`) + `} fragment Tags on Post {` + aliased(45, "hashtags") + `}`
	assert.Contains(t, author.Try(query, vars{"id": post}).Get("errors.0.message").Str, "250000 values")
}

func aliased(n int, field string) string {
	var fields strings.Builder
	for i := range n {
		fmt.Fprintf(&fields, " a%d: %s", i, field)
	}
	return fields.String()
}

func TestAnAccountsOpenStreamsAreLimited(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t, "--no-rate-limits=false", "--rate-limit-streams=1")
	reader, other := site.SignUp("reader"), site.SignUp("other")
	first := reader.Subscribe(`subscription { homeFeedEvents { kind } }`)
	stream := func(c *testrig.Client) testrig.Response {
		return c.With("Accept", "text/event-stream").Fetch(http.MethodGet, "/graphql?query={__typename}", nil)
	}
	assert.Contains(t, stream(reader).Get("errors.0.message").Str, "at most 1 sockets")
	assert.Equal(t, http.StatusOK, stream(other).Status)

	first.Drop()
	testrig.Until(t, "the slot is free", func() bool { return stream(reader).Status == http.StatusOK })
}

func TestAChangedSupergraphFileIsServedWithoutDroppingStreams(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "supergraph.graphqls")
	write := func(sdl string) { require.NoError(t, os.WriteFile(path, []byte(sdl), 0o600)) }
	write(graph.Supergraph)
	site := testrig.Start(t, "--supergraph", path)
	author := site.SignUp("author")
	stream := author.Subscribe(`subscription { homeFeedEvents(after: "` + author.LiveCursor() + `") { itemId item { post { text } } } }`)
	hasBio := func() bool {
		return author.Fetch(http.MethodGet, "/graphql?query={me{bio}}", nil).Get("data.me.bio").Exists()
	}
	require.True(t, hasBio())

	write("\ufeff" + strings.Replace(graph.Supergraph, "bio: String!", "bio: String! @inaccessible", 1))
	testrig.Until(t, "the new supergraph is served", func() bool { return !hasBio() })

	author.Post("still live")
	assert.Equal(t, "still live", stream.Next().Get("item.post.text").Str)
}

func TestPlanPrintsTheFetchesOrTheFault(t *testing.T) {
	t.Parallel()
	stdout, _, err := binary(t).Run(t, "plan", `{ me { handle followerCount } }`)
	require.NoError(t, err)
	assert.Regexp(t, `(?s)^1\. users.*2\. social after 1.*\ncost 2\n$`, stdout)

	_, stderr, err := binary(t).Run(t, "plan", `{ me { handel } }`)
	require.Error(t, err)
	assert.Contains(t, stderr, `Did you mean "handle"`)
}
