package e2e

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/stacktest"
	"tidings/internal/testrig"
)

// residents are the accounts of a site that is upgraded, and what they made on the earlier release.
type residents struct {
	author, fan, foe *testrig.Client
	root, list       string
}

func moveIn(t *testing.T, site *testrig.Endpoint) residents {
	r := residents{author: site.SignUp("author"), fan: site.SignUp("fan"), foe: site.SignUp("foe")}
	r.fan.Follow(r.author, r.foe)
	r.author.Follow(r.fan)
	r.list = r.author.Do(`mutation { createList(name: "Close") { list { id } } }`).Get("createList.list.id").Str
	r.root = r.author.Post("Helo #harbour @fan", vars{"mediaIds": []string{r.author.Upload(testrig.Photo(t, 64, 48))}, "idempotencyKey": "root"})
	poll := r.author.Post("Where to?", vars{"poll": vars{"options": []string{"north", "south"}}})
	r.author.Post("For followers", vars{"visibility": "FOLLOWERS"})
	r.author.Delete(r.author.Post("Regretted"))
	r.foe.Post("A quote", vars{"quoteId": r.root})
	r.fan.Post("A reply #harbour", vars{"replyToId": r.root})
	actAll(r.author, `editPost(input: {id: %q, text: "Hello #harbour @fan"})
		addToList(listId: %q, userId: %q)
		block(userId: %q)`, r.root, r.list, r.fan.ID, r.foe.ID)
	actAll(r.fan, `bookmark(postId: %q)
		vote(postId: %q, choices: [1])
		repost(postId: %[2]q)
		muteWord(word: "quote")
		like(postId: %[1]q)`, r.root, poll)
	return r
}

// views returns what each of them is told, by the viewer and the query.
func (r residents) views(site *testrig.Endpoint) map[string]string {
	queries := []string{
		`homeFeed ` + feedSeen, `tagFeed(tag: "harbour") ` + feedSeen, `bookmarks ` + accountsSeen, `blockedUsers ` + accountsSeen, `mutedWords { word }`,
		`lists { edges { node { name members ` + accountsSeen + ` } } }`, `searchPosts(query: "hello") ` + accountsSeen,
		`notifications { unreadCount edges { cursor node { id kind actors { id } post { id } } } }`,
	}
	for _, handle := range []string{"author", "fan", "foe"} {
		queries = append(queries, `user(handle: "`+handle+`") { followerCount followers `+accountsSeen+` posts(first: 5) { edges { cursor node `+postSeen+` } } }`)
	}
	views := map[string]string{}
	for _, viewer := range []*testrig.Client{r.author, r.fan, r.foe} {
		for _, query := range queries {
			views[viewer.Handle+" "+query] = viewer.At(site).Do("{" + query + "}").Raw
		}
	}
	return views
}

// TestASiteOfAnEarlierReleaseCarriesOn is `make test-upgrade`. On the servers it takes the steps of docs/caching.md,
// and the two releases serve side by side.
func TestASiteOfAnEarlierReleaseCarriesOn(t *testing.T) {
	earlier := testrig.Binary(os.Getenv("TIDINGS_TEST_EARLIER"))
	if earlier == "" {
		t.Skip("this needs the binary of an earlier release: run make test-upgrade FROM=REVISION")
	}
	stores := testrig.Stores(t)
	serve := func(release testrig.Binary, flags ...string) *testrig.Process {
		p := release.Spawn(t, slices.Concat([]string{"serve", "--no-rate-limits", "--auth-token-lifetime=1h"}, stores, flags)...)
		testrig.Until(t, "it is ready", func() bool { return p.Anonymous().Fetch(http.MethodGet, "/readyz", nil).Status == http.StatusOK })
		return p
	}
	old := serve(earlier)
	r, writer, reader := moveIn(t, old.Endpoint), old.SignUp("writer"), old.SignUp("reader")
	first, older := reader.LiveCursor(), writer.Post("Before the follow")
	reader.Follow(writer)
	testrig.Until(t, "the events are handled", func() bool {
		status, problems, err := earlier.Run(t, append([]string{"queue", "status"}, stores...)...)
		require.NoError(t, err, problems)
		return strings.HasPrefix(status, "0 events are waiting") && len(searchAll(r.fan, "hello")) == 1
	})
	require.NoError(t, old.Stop())

	t.Log("Without a worker, the earlier release leaves events in its own format.")
	old = serve(earlier, servingRoles)
	want, cursor := r.views(old.Endpoint), reader.At(old.Endpoint).LiveCursor()
	waiting := writer.At(old.Endpoint).Post("Queued for @reader")
	if !stacktest.Enabled() {
		require.NoError(t, old.Stop())
	}

	current := serve(binary(t))
	assert.Equal(t, want, r.views(current.Endpoint))
	assert.Equal(t, r.root, r.author.At(current.Endpoint).Post("Again", vars{"idempotencyKey": "root"}))
	assert.Equal(t, r.fan.ID, current.SignIn("fan", testrig.Password).ID)
	reader = reader.At(current.Endpoint)
	const event = "kind item { post { id } }"
	replay := reader.Listen(first, event)
	assert.Equal(t, older, replay.Next().Get("item.post.id").Str, "from the earlier release's log")
	replay.Drop()
	stream := reader.Listen(cursor, event)
	assert.Equal(t, waiting, stream.Next().Get("item.post.id").Str)
	testrig.Until(t, "the waiting post is indexed and its mention told", func() bool {
		return slices.Equal(searchAll(reader, "queued"), []string{waiting}) && reader.Do(`{ notifications { unreadCount } }`).Get("notifications.unreadCount").Int() == 1
	})
	if !stacktest.Enabled() {
		return
	}

	t.Log("What either release acknowledges reaches the streams and the warm feeds of both.")
	streams, sites := []*testrig.Stream{stream, reader.At(old.Endpoint).Listen(reader.LiveCursor(), event)}, []*testrig.Endpoint{old.Endpoint, current.Endpoint}
	everywhere := func(posts ...string) {
		for _, site := range sites {
			require.EventuallyWithT(t, func(t *assert.CollectT) { assert.Equal(t, append([]string{}, posts...), reader.At(site).FeedPosts(20)) }, testrig.Patience, 50*time.Millisecond)
		}
	}
	for n, site := range sites {
		post := writer.At(site).Post(fmt.Sprint("From release ", n))
		for _, stream := range streams {
			assert.Equal(t, post, stream.Next().Get("item.post.id").Str)
		}
		everywhere(post, waiting, older)
		writer.At(site).Delete(post)
		for _, stream := range streams {
			assert.Equal(t, "REMOVED", stream.Next().Get("kind").Str)
		}
		everywhere(waiting, older)
	}
	writer.At(old.Endpoint).Do(testrig.ToAccount("block", reader.ID))
	everywhere()
}
