package e2e

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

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
	cafe, tokyo := author.Post("note: a Caf\u00e9 by the river #GoLang"), author.Post("note: 東京都に行く")
	korean, plain := author.Post("note: 한글은 쉽다"), author.Post("note: the golang river by night")
	testrig.Until(t, "the posts are indexed", func() bool { return len(foundPosts(visitor, "note")) == 4 })

	for query, want := range map[string][]string{
		"CAFE\u0301": {cafe}, "cafe": {cafe}, "東京": {tokyo}, "한글": {korean}, "#golang": {cafe},
		"by river": {plain, cafe}, `"river by"`: {plain}, `"night`: {plain}, "river OR 東京": {},
		"*:*": {}, "{!": {}, `"`: {}, "riv*": {},
	} {
		assert.Equal(t, want, foundPosts(visitor, query), query)
	}
	assert.Equal(t, []string{plain, korean, tokyo, cafe}, listed(visitor, `searchPosts(query: "note", %s) %s`))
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

	exact.Do(testrig.ToAccount("block", reader.ID))
	assert.Equal(t, []string{"reader", "author"}, foundUsers(reader, "read"))
	assert.Equal(t, []string{"read", "author"}, foundUsers(exact, "read"))

	author.Do(updateProfile, vars{"input": vars{"displayName": nil}})
	testrig.Until(t, "the old name is forgotten", func() bool { return len(foundUsers(reader, "widely")) == 0 })
}
