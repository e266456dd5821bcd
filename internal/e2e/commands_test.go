package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/testrig"
)

func edgeList(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "edges.csv")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func command(t *testing.T, stores []string, args ...string) (stdout, stderr string, err error) {
	return binary(t).Run(t, slices.Concat(args, stores)...)
}

func TestAnImportWithNoServerFinishesItsWork(t *testing.T) {
	t.Parallel()
	stores, list := testrig.Stores(t), edgeList(t, "# A demo graph\r\nfrom;to\r\n1;2\r\n\r\n3;2\r\n1;2\r\n4;4\r\n")

	summary, progress, err := command(t, stores, "import", "graph", list, "--password", "p")
	require.NoError(t, err, progress)
	assert.Equal(t, "Imported 4 accounts (4 new) and 2 follows (2 new). Skipped 1 self-loops and 1 repeats.\n", summary)
	assert.Contains(t, progress, "follows")

	// With no worker here, search has only what the command itself indexed.
	server := binary(t).Spawn(t, append([]string{"serve", "--roles=gateway,users,social,search,notifications"}, stores...)...)
	user2 := server.SignIn("user2", "p")
	assert.JSONEq(t, `{"me": {"followers": {"edges": [{"node": {"handle": "user3"}}, {"node": {"handle": "user1"}}]}, "followingCount": 0},
		"notifications": {"unreadCount": 0}}`,
		user2.Do(`{ me { followers { edges { node { handle } } } followingCount } notifications { unreadCount } }`).Raw)
	testrig.Until(t, "the accounts are found", func() bool {
		return user2.Do(`{ searchUsers(query: "user") { edges { cursor } } }`).Get("searchUsers.edges.#").Int() == 4
	})
}

func TestCommandsReachARunningServer(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	reader, author := site.SignUp("user1"), site.SignUp("user2")
	post := author.Post("before the import")
	require.Empty(t, reader.FeedPosts(20))
	list := edgeList(t, "2 1\n")

	summary, problems, err := command(t, site.Flags, "import", "graph", list, "--undirected")
	require.NoError(t, err, problems)
	assert.Contains(t, summary, "2 accounts (0 new) and 2 follows (2 new)")
	assert.Equal(t, []string{post}, reader.FeedPosts(20))

	summary, _, err = command(t, site.Flags, "import", "graph", list)
	require.NoError(t, err)
	assert.Contains(t, summary, "1 follows (0 new)")

	summary, _, err = command(t, site.Flags, "jobs", "run", "reindex")
	require.NoError(t, err)
	assert.Contains(t, summary, "Rebuilt")
}

func TestABadLineIsNamedAndNothingIsImported(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)

	_, problems, err := command(t, site.Flags, "import", "graph", edgeList(t, "1 2\n2 3\n3 four\n"))

	require.Error(t, err)
	assert.Contains(t, problems, "line 3")
	assert.JSONEq(t, `{"user": null}`, site.Anonymous().Do(`{ user(handle: "user1") { id } }`).Raw)
}

func TestOneServerAtATimeHasADataFolder(t *testing.T) {
	t.Parallel()
	data := "--data=" + t.TempDir()
	first := binary(t).Spawn(t, "serve", data)

	_, problems, err := binary(t).Run(t, "serve", "--listen=127.0.0.1:0", data)

	require.Error(t, err)
	assert.Contains(t, problems, "another Tidings process is using the data folder")
	assert.Equal(t, http.StatusOK, first.Anonymous().Fetch(http.MethodGet, "/readyz", nil).Status)
	assert.NoError(t, first.Stop())
}

func TestTheDemoDoesWhatItsGuideSays(t *testing.T) {
	t.Parallel()
	serve := append([]string{"serve", "--demo", "--demo-interval=0"}, testrig.Stores(t)...)
	server := binary(t).Spawn(t, serve...)
	assert.Contains(t, string(server.Anonymous().Fetch(http.MethodGet, "/graphiql", nil).Body), "graphiql")
	login, password, _ := strings.Cut(server.Printed("Demo login"), " / ")

	body := strings.Trim(server.Printed(" -d "), "'")
	first := server.Anonymous().With("Content-Type", "application/json").Fetch(http.MethodPost, "/graphql", []byte(body))
	picture := first.Get("data.searchPosts.edges.0.node.media.0.best.url")
	require.NotEmpty(t, picture.Str, "%s", first.Body)
	assert.Equal(t, "image/jpeg", http.DetectContentType(server.Anonymous().Fetch(http.MethodGet, picture.Str, nil).Body))
	posts := server.SignIn(login, password).FeedPosts(5)
	assert.Greater(t, len(posts), 10)

	server.Anonymous().Do(signUp, vars{"input": vars{"handle": "reader", "password": testrig.Password, "email": "reader@example.org"}})
	server.Anonymous().Do(verifyEmail, vars{"token": server.Printed("/account/verify-email?token=")})

	require.NoError(t, server.Stop())
	server = binary(t).Spawn(t, serve...)
	assert.Equal(t, posts, server.SignIn(login, password).FeedPosts(5), "a second start adds nothing")

	require.NoError(t, server.Stop())
	assert.Equal(t, "UNAUTHENTICATED", binary(t).Spawn(t, append(serve, "--demo=false")...).Anonymous().Refused(signIn, vars{"login": login, "password": password}))
}
