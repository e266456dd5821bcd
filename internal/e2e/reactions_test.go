package e2e

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/testrig"
)

// withEmoji returns react or unreact.
func withEmoji(verb, post, emoji string) string {
	return fmt.Sprintf(`mutation { done: %s(postId: %q, emoji: "%s") { post { id } } }`, verb, post, emoji)
}

// postField returns a selection of a post.
func postField(c *testrig.Client, post, selection string) gjson.Result {
	return c.Do(`query($id: ID!) { post(id: $id) { `+selection+` } }`, vars{"id": post}).Get("post")
}

// emojiOn returns a post's reactions, such as "👍2*" for one that two have given, the viewer among them.
func emojiOn(c *testrig.Client, post string) (shown []string) {
	for _, r := range postField(c, post, "reactions { emoji count viewerReacted }").Get("reactions").Array() {
		shown = append(shown, r.Get("emoji").Str+r.Get("count").Raw+map[bool]string{true: "*"}[r.Get("viewerReacted").Bool()])
	}
	return shown
}

func bookmarksOf(c *testrig.Client) (posts []string) {
	for args := (vars{}); ; {
		page := c.Do(`query($after: String) { bookmarks(first: 2, after: $after) { edges { node { id } } pageInfo { hasNextPage endCursor } } }`, args)
		posts = append(posts, testrig.Strings(page.Get("bookmarks.edges.#.node.id"))...)
		if args["after"] = page.Get("bookmarks.pageInfo.endCursor").Str; !page.Get("bookmarks.pageInfo.hasNextPage").Bool() {
			return posts
		}
	}
}

func archiveOf(t *testing.T, c *testrig.Client) (file func(name string) gjson.Result) {
	body := c.Fetch(http.MethodGet, exportLink(c), nil).Body
	archive := contract.Must(zip.NewReader(bytes.NewReader(body), int64(len(body))))(t)
	return func(name string) gjson.Result { return gjson.ParseBytes(contract.Must(fs.ReadFile(archive, name))(t)) }
}

func TestReactions(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, ann, bob, cat := site.SignUp("author"), site.SignUp("ann"), site.SignUp("bob"), site.SignUp("cat")
	pinsOf := func(viewer, c *testrig.Client) []string {
		return testrig.Strings(viewer.Do(`query($handle: String!) { user(handle: $handle) { pinnedPosts { id } } }`, vars{"handle": c.Handle}).Get("user.pinnedPosts.#.id"))
	}

	t.Run("an emoji counts once however it is spelt, and lists who gave it", func(t *testing.T) {
		const heart = "❤\uFE0F"
		post := author.Post("emoji")
		assert.JSONEq(t, `{"reactions": []}`, postField(ann, post, "reactions { count }").Raw)
		for _, emoji := range []string{"❤", heart, " 👍🏽 "} {
			ann.Do(withEmoji("react", post, emoji))
		}
		bob.Do(withEmoji("react", post, heart))
		cat.Do(withEmoji("react", post, "🇯🇵"))
		givers := func(c *testrig.Client, args string) gjson.Result {
			return postField(c, post, "reactedBy("+args+") { edges { node { handle } } pageInfo { endCursor } }").Get("reactedBy")
		}
		handles := func(c *testrig.Client, args string) []string {
			return testrig.Strings(givers(c, args).Get("edges.#.node.handle"))
		}

		assert.Equal(t, []string{heart + "2*", "🇯🇵1", "👍🏽1*"}, emojiOn(ann, post))
		assert.Equal(t, []string{heart + "2", "🇯🇵1", "👍🏽1"}, emojiOn(site.Anonymous(), post))
		assert.Equal(t, []string{"cat", "bob", "ann"}, handles(author, "first: 9"))
		assert.Equal(t, []string{"ann"}, handles(author, `emoji: "❤", after: `+givers(author, `emoji: "`+heart+`", first: 1`).Get("pageInfo.endCursor").Raw))
		bob.Do(testrig.ToAccount("block", cat.ID))
		assert.Equal(t, []string{"ann"}, handles(cat, `emoji: "❤", first: 1`))
		bob.Do(testrig.ToAccount("unblock", cat.ID))

		for range 2 {
			ann.Do(withEmoji("unreact", post, "❤"))
		}
		assert.Equal(t, []string{heart + "1", "🇯🇵1", "👍🏽1*"}, emojiOn(ann, post))
		for _, typed := range []string{"", "a", "1", ":+1:", "👍👍"} {
			assert.Equal(t, "BAD_USER_INPUT emoji", ann.Refused(withEmoji("react", post, typed)))
		}
	})

	t.Run("an account gives at most 8, and a post shows 20 and the viewer's own", func(t *testing.T) {
		post := author.Post("many emoji")
		for i := range 24 {
			[]*testrig.Client{ann, bob, cat}[i/8].Do(withEmoji("react", post, string('😀'+rune(i))))
		}
		assert.Equal(t, "LIMIT_EXCEEDED emoji", ann.Refused(withEmoji("react", post, "👍")))
		ann.Do(withEmoji("react", post, "😀"))
		assert.Len(t, emojiOn(ann, post), 20)
		assert.Len(t, emojiOn(cat, post), 24)
	})

	t.Run("bookmarks are private, and page past what is no longer seen", func(t *testing.T) {
		writer := site.SignUp("writer")
		a, b, c, d := writer.Post("a"), writer.Post("b"), writer.Post("c"), writer.Post("d")
		for _, post := range []string{c, a, d, b, c} {
			bob.Do(testrig.ToPost("bookmark", post))
		}
		require.Equal(t, []string{b, d, a, c}, bookmarksOf(bob))
		writer.Delete(d)
		bob.Do(testrig.ToPost("unbookmark", b))
		site.Settle()

		assert.Equal(t, []string{a, c}, bookmarksOf(bob))
		assert.Empty(t, bookmarksOf(writer))
		assert.Equal(t, "UNAUTHENTICATED", site.Anonymous().Refused(`{ bookmarks { edges { cursor } } }`))
		for _, viewer := range []*testrig.Client{bob, writer, site.Anonymous()} {
			assert.Equal(t, fmt.Sprint(viewer == bob), postField(viewer, a, "viewerBookmarked").Get("viewerBookmarked").Raw)
		}
		assert.Empty(t, writer.Do(`{ notifications { edges { cursor } } }`).Get("notifications.edges").Array())
		assert.Empty(t, archiveOf(t, writer)("bookmarks.json").Array())
	})

	t.Run("an author pins 5 of their own, each shown to those who may see it", func(t *testing.T) {
		posts := []string{cat.Post("for followers", vars{"visibility": "FOLLOWERS"})}
		for range 5 {
			posts = append(posts, cat.Post("public"))
		}
		for _, post := range append(posts[:5:5], posts[0]) {
			cat.Do(testrig.ToPost("pinPost", post))
		}
		assert.Equal(t, "LIMIT_EXCEEDED postId", cat.Refused(testrig.ToPost("pinPost", posts[5])))
		assert.Equal(t, "FORBIDDEN postId", ann.Refused(testrig.ToPost("pinPost", posts[5])))
		assert.Equal(t, "NOT_FOUND postId", ann.Refused(testrig.ToPost("pinPost", posts[0])))

		cat.Delete(posts[1])
		cat.Do(testrig.ToPost("pinPost", posts[5]))
		cat.Do(testrig.ToPost("unpinPost", posts[2]))
		ann.Do(testrig.ToPost("unpinPost", posts[3]))

		assert.Equal(t, []string{posts[5], posts[4], posts[3], posts[0]}, pinsOf(cat, cat))
		assert.Equal(t, []string{posts[5], posts[4], posts[3]}, pinsOf(ann, cat))
		assert.Equal(t, "[true,true,true,false]", ann.Do(`{ user(handle: "cat") { posts { edges { node { pinned } } } } }`).Get("user.posts.edges.#.node.pinned").Raw)
		assert.Empty(t, pinsOf(ann, bob))
	})

	t.Run("a hidden post takes no act, but one can be undone", func(t *testing.T) {
		post, untouched := author.Post("soon hidden"), author.Post("soon hidden")
		ann.Do(withEmoji("react", post, "👍"))
		ann.Do(testrig.ToPost("bookmark", post))
		author.Do(testrig.ToAccount("block", ann.ID))
		assert.Empty(t, bookmarksOf(ann))

		for _, refused := range []string{
			withEmoji("react", post, "🎉"), testrig.ToPost("bookmark", post), withEmoji("unreact", untouched, "👍"), testrig.ToPost("unbookmark", untouched),
		} {
			assert.Equal(t, "NOT_FOUND postId", ann.Refused(refused), refused)
		}
		for range 2 {
			assert.Equal(t, "null", ann.Do(withEmoji("unreact", post, "👍")).Get("done.post").Raw)
			assert.Equal(t, "null", ann.Do(testrig.ToPost("unbookmark", post)).Get("unbookmark.post").Raw)
		}
		author.Do(testrig.ToAccount("unblock", ann.ID))
		assert.Empty(t, emojiOn(author, post))
		assert.Empty(t, bookmarksOf(ann))
	})

	t.Run("a private account's post is not reposted", func(t *testing.T) {
		const setPrivate = `mutation($private: Boolean) { updateProfile(input: {private: $private}) { user { id } } }`
		bob.Follow(ann)
		post := ann.Post("public, for now")
		ann.Do(setPrivate, vars{"private": true})
		assert.Equal(t, "FORBIDDEN postId", bob.Refused(testrig.ToPost("repost", post)))
		ann.Do(setPrivate, vars{"private": false})
		bob.Repost(post)
	})

	t.Run("an event that comes again changes no count", func(t *testing.T) {
		post := author.Post("liked once")
		assert.EqualValues(t, 1, ann.Do(`mutation($id: ID!) { like(postId: $id) { post { likeCount } } }`, vars{"id": post}).Get("like.post.likeCount").Int())
		site.Deliver("notifications.record", events.LikeChanged{PostID: id.ID(post), AuthorID: id.ID(author.ID), UserID: id.ID(ann.ID), Active: true})
		site.Settle()
		assert.EqualValues(t, 1, postField(bob, post, "likeCount").Get("likeCount").Int())
	})

	t.Run("a field costs one store call for a page, and none unless it is selected", func(t *testing.T) {
		for range 12 {
			author.Post("to fill a page")
		}
		site.Settle()
		site.RestartUncached()
		awaitDown(t, site.Endpoint)
		calls := func(first int, selection string) int {
			query := fmt.Sprintf(`{ homeFeed(first: %d) { edges { node { post { id %s } } } } }`, first, selection)
			author.Do(query)
			return site.StoreCalls(author, func() { require.Len(t, author.Do(query).Get("homeFeed.edges").Array(), first) })
		}
		for _, first := range []int{2, 12} {
			bare := calls(first, "")
			for _, selection := range []string{"reactions { count }", "viewerBookmarked", "pinned"} {
				assert.Equal(t, bare+1, calls(first, selection), selection)
			}
		}
		site.Restart()
	})

	t.Run("they are exported, and erased with either account", func(t *testing.T) {
		leaver := site.SignUp(word())
		own, other := leaver.Post("mine"), author.Post("theirs")
		for _, c := range []*testrig.Client{leaver, ann} {
			for _, post := range []string{own, other} {
				c.Do(withEmoji("react", post, "☺"))
				c.Do(testrig.ToPost("bookmark", post))
			}
		}
		leaver.Do(testrig.ToPost("pinPost", own))
		file := archiveOf(t, leaver)
		assert.Equal(t, strings.Repeat("☺\uFE0F", 2), strings.Join(testrig.Strings(file("reactions.json").Get("#.emoji")), ""))
		assert.Equal(t, []string{other, own}, testrig.Strings(file("bookmarks.json").Get("#.postId")))
		assert.Equal(t, []string{own}, testrig.Strings(file("pins.json").Get("#.postId")))
		leaver.Do(reportWithKey, vars{"id": other, "key": "key"})
		leaver.With("Idempotency-Key", "key").Upload(testrig.Photo(t, 8, 8))
		leaver.With("Idempotency-Key", "key").Begin(100)

		leaver.Do(deleteAccount, vars{"password": testrig.Password})

		awaitErasure(t, site, id.ID(leaver.ID).Key(), id.ID(own).Key())
		assert.Equal(t, []string{"☺\uFE0F1*"}, emojiOn(ann, other))
		assert.Equal(t, []string{other}, bookmarksOf(ann))
	})
}
