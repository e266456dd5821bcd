package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"tidings/internal/testrig"
)

// watched is a post with a photo, which mentions an account and is reachable by every route.
type watched struct {
	id, media, parent, child, cursor string
}

func postWatched(t *testing.T, author, host *testrig.Client, visibility string, more ...vars) watched {
	t.Helper()
	w := watched{cursor: author.LiveCursor(), parent: author.Post("a parent for @host"), media: author.Upload(testrig.Photo(t, 16, 16))}
	w.id = author.Post("watched by @mentioned and @host", append(more, vars{"visibility": visibility, "replyToId": w.parent, "mediaIds": []string{w.media}})...)
	w.child = host.Post("a child", vars{"replyToId": w.id, "quoteId": w.id})
	testrig.Until(t, "the post is indexed", func() bool { return slices.Contains(foundPosts(author, "watched"), w.id) })
	return w
}

// shownTo returns, for each route that anyone can take, whether it leads the viewer to the post or its photo.
func (w watched) shownTo(viewer *testrig.Client) map[string]bool {
	answer := viewer.Do(fmt.Sprintf(`{
		post(id: %[1]q) { id }
		node(id: %[1]q) { id }
		media(id: %[2]q) { id }
		mediaNode: node(id: %[2]q) { id }
		replies: post(id: %[3]q) { replies { edges { node { id } } } }
		replyTo: post(id: %[4]q) { replyTo { id } }
		quote: post(id: %[4]q) { quote { id } }
		descendants: post(id: %[3]q) { descendants { edges { parentId node { id } } } }
		ancestors: post(id: %[4]q) { ancestors { id } }
		user(handle: "author") { posts { edges { node { id } } } }
		searchPosts(query: "watched") { edges { node { id } } }
	}`, w.id, w.media, w.parent, w.child))
	shown := map[string]bool{}
	for route, value := range answer.Map() {
		shown[route] = strings.Contains(value.Raw, w.id) || strings.Contains(value.Raw, w.media)
	}
	return shown
}

func (w watched) assertShown(t *testing.T, viewer *testrig.Client, want bool) {
	t.Helper()
	for route, shown := range w.shownTo(viewer) {
		assert.Equal(t, want, shown, "%q through %s", viewer.Handle, route)
	}
}

// assertDelivered checks the home feed and its stream.
func (w watched) assertDelivered(t *testing.T, site *testrig.Site, viewer *testrig.Client, want bool) {
	t.Helper()
	site.Settle()
	assert.Equal(t, want, slices.Contains(viewer.FeedPosts(20), w.id), "%q through homeFeed", viewer.Handle)
	assert.Equal(t, want, slices.Contains(replayed(t, site, viewer, w.cursor), "ADDED "+w.id), "%q through homeFeedEvents", viewer.Handle)
}

// assertAsIfAbsent checks that acting on the post is answered exactly as for one that never was.
func (w watched) assertAsIfAbsent(t *testing.T, viewer *testrig.Client) {
	t.Helper()
	for _, act := range []string{
		`like(postId: $id)`, `unlike(postId: $id)`, `repost(postId: $id)`, `undoRepost(postId: $id)`, `deletePost(id: $id)`,
		`vote(postId: $id, choices: [0])`, `editPost(input: {id: $id, text: "mine"})`,
		`createPost(input: {text: "a reply", replyToId: $id})`, `createPost(input: {text: "a quote", quoteId: $id})`,
	} {
		mutation := `mutation($id: ID!) { ` + act + ` { __typename } }`
		answer := viewer.Try(mutation, vars{"id": w.id})
		assert.Equal(t, "NOT_FOUND", answer.Get("errors.0.extensions.code").Str, act)
		assert.Equal(t, string(viewer.Try(mutation, vars{"id": "pst_none"}).Body), string(answer.Body))
	}
}

func TestEveryRouteAgreesOnWhoSeesAPost(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, host, follower, mentioned := site.SignUp("author"), site.SignUp("host"), site.SignUp("follower"), site.SignUp("mentioned")
	stranger := site.SignUp("stranger")
	follower.Follow(author)

	for _, visibility := range []string{"PUBLIC", "FOLLOWERS", "MENTIONED"} {
		t.Log(visibility)
		post := postWatched(t, author, host, visibility)
		post.assertShown(t, author, true)
		post.assertShown(t, mentioned, true)
		post.assertShown(t, follower, visibility != "MENTIONED")
		post.assertShown(t, stranger, visibility == "PUBLIC")
		post.assertShown(t, site.Anonymous(), visibility == "PUBLIC")
		post.assertDelivered(t, site, follower, visibility != "MENTIONED")
		if visibility != "PUBLIC" {
			post.assertAsIfAbsent(t, stranger)
			assert.Equal(t, "FORBIDDEN postId", mentioned.Refused(testrig.ToPost("repost", post.id)))
		}
	}
}

func TestEveryRouteFollowsAListAndAPrivateAccountAsTheyAreNow(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, host, follower, friend := site.SignUp("author"), site.SignUp("host"), site.SignUp("follower"), site.SignUp("friend")
	browser := site.Anonymous()
	follower.Follow(author)

	t.Run("a list", func(t *testing.T) {
		list := author.Do(`mutation { createList(name: "close") { list { id } } }`).Get("createList.list.id").Str
		change := func(verb string, member *testrig.Client) {
			author.Do(fmt.Sprintf(`mutation { %s(listId: %q, userId: %q) { __typename } }`, verb, list, member.ID))
		}
		assert.Equal(t, "NOT_FOUND listId", host.Refused(testrig.CreatePost, postInput(vars{"text": "a", "visibility": "LIST", "listId": list})))
		for _, half := range []vars{{"visibility": "LIST"}, {"listId": list}} {
			assert.Equal(t, "BAD_USER_INPUT listId", author.Refused(testrig.CreatePost, postInput(vars{"text": "a"}, half)))
		}
		change("addToList", friend)
		post := postWatched(t, author, host, "LIST", vars{"listId": list})
		for viewer, want := range map[*testrig.Client]bool{author: true, host: true, friend: true, follower: false, browser: false} {
			post.assertShown(t, viewer, want)
		}
		post.assertDelivered(t, site, follower, false)
		post.assertAsIfAbsent(t, follower)
		assert.JSONEq(t, `{"list": {"name": "close"}}`, readPost(author, post.id, "list { name }").Raw)
		assert.JSONEq(t, `{"visibility": "LIST", "list": null}`, readPost(friend, post.id, "visibility list { id }").Raw)
		assert.Equal(t, "FORBIDDEN postId", friend.Refused(testrig.ToPost("repost", post.id)))
		url := readPost(friend, post.id, "media { best { url } }").Get("media.0.best.url").Str
		assert.Contains(t, browser.Fetch(http.MethodGet, url, nil).Header.Get("Cache-Control"), "private")

		change("removeFromList", friend)
		change("addToList", follower)
		post.assertShown(t, friend, false)
		assert.Equal(t, http.StatusNotFound, browser.Fetch(http.MethodGet, url, nil).Status)
		post.assertShown(t, follower, true)
		post.assertDelivered(t, site, follower, true)

		author.Do(`mutation($id: ID!) { deleteList(id: $id) { __typename } }`, vars{"id": list})
		post.assertShown(t, follower, false)
		assert.JSONEq(t, `{"list": null}`, readPost(author, post.id, "list { name }").Raw)
	})

	t.Run("a private account", func(t *testing.T) {
		post := postWatched(t, author, host, "PUBLIC")
		photo := func(c *testrig.Client) string {
			return readPost(c, post.id, "media { best { url } }").Get("media.0.best.url").Str
		}
		public := photo(browser)

		author.Do(updateProfile, postInput(vars{"private": true}))
		whilePrivate := author.Post("for those I let in")
		for viewer, want := range map[*testrig.Client]bool{author: true, host: true, follower: true, friend: false, browser: false} {
			post.assertShown(t, viewer, want)
		}
		post.assertAsIfAbsent(t, friend)
		assert.Equal(t, "FORBIDDEN postId", follower.Refused(testrig.ToPost("repost", post.id)))
		assert.Equal(t, http.StatusNotFound, browser.Fetch(http.MethodGet, public, nil).Status)
		assert.Contains(t, browser.Fetch(http.MethodGet, photo(follower), nil).Header.Get("Cache-Control"), "private")

		author.Do(updateProfile, postInput(vars{"private": false}))
		post.assertShown(t, browser, true)
		assert.Equal(t, "null", readPost(friend, whilePrivate, "id").Raw)
		assert.Equal(t, "FOLLOWERS", readPost(follower, whilePrivate, "visibility").Get("visibility").Str)
	})
}

func TestABlockOrADeletionHidesAPostOnEveryRoute(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, host, reader := site.SignUp("author"), site.SignUp("host"), site.SignUp("mentioned")
	reader.Follow(host)
	post := postWatched(t, author, host, "PUBLIC")
	host.Repost(post.id)
	shown := func(want bool) {
		t.Helper()
		post.assertShown(t, reader, want)
		post.assertDelivered(t, site, reader, want)
		assert.Equal(t, want, slices.Contains(inbox(reader), "MENTION author"))
		assert.Equal(t, "a child", readPost(reader, post.child, "text").Get("text").Str, "the quote stays, without what it quotes")
		if !want {
			post.assertAsIfAbsent(t, reader)
		}
	}

	for _, pair := range [][2]*testrig.Client{{reader, author}, {author, reader}} {
		pair[0].Do(testrig.ToAccount("block", pair[1].ID))
		shown(false)
		pair[0].Do(testrig.ToAccount("unblock", pair[1].ID))
		shown(true)
	}

	url := readPost(reader, post.id, "media { best { url } }").Get("media.0.best.url").Str
	author.Delete(post.id)
	assert.Equal(t, http.StatusNotFound, reader.Fetch(http.MethodGet, url, nil).Status)
	post.assertShown(t, author, false)
	shown(false)
}

func TestAnActCanBeUndoneOnAPostThatIsNoLongerSeen(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, reader := site.SignUp("author"), site.SignUp("reader")
	post := author.Post("hello")
	reader.Do(testrig.ToPost("like", post))
	reader.Repost(post)
	author.Do(testrig.ToAccount("block", reader.ID))

	for _, verb := range []string{"unlike", "unlike", "undoRepost", "undoRepost"} {
		assert.JSONEq(t, `{"post": null}`, reader.Do(testrig.ToPost(verb, post)).Get(verb).Raw)
	}

	assert.JSONEq(t, `{"likeCount": 0, "repostCount": 0}`, readPost(author, post, "likeCount repostCount").Raw)
}

func TestViewersWhoAskAtOnceGetTheirOwnAnswers(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, stranger := site.SignUp("author"), site.SignUp("stranger")
	hidden := author.Post("for followers", vars{"visibility": "FOLLOWERS"})
	query := `{ post(id: "` + author.Post("a quote", vars{"quoteId": hidden}) + `") { quote { id } } }`

	var asking sync.WaitGroup
	for viewer, want := range map[*testrig.Client]string{author: hidden, stranger: ""} {
		for range 10 {
			asking.Go(func() {
				response, err := viewer.Call(query)
				assert.NoError(t, err)
				assert.Empty(t, response.Get("errors").Raw)
				assert.Equal(t, want, response.Get("data.post.quote.id").Str)
			})
		}
	}
	asking.Wait()
}
