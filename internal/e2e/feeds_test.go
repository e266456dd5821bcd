package e2e

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/id"
	"tidings/internal/testrig"
	"tidings/subgraphs/feed"
)

func postsOf(c *testrig.Client, opening string, args ...any) []string {
	posts := []string{}
	for _, item := range c.FeedOf(fmt.Sprintf(opening, args...), 2, "post { id }") {
		posts = append(posts, item.Get("post.id").Str)
	}
	return posts
}

func act(c *testrig.Client, format string, args ...any) {
	c.Do("mutation { " + fmt.Sprintf(format, args...) + " { __typename } }")
}

func TestTagsAndMutesShapeFeeds(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t, "--auth-token-lifetime=2h")
	author, reposter, reader := site.SignUp("author"), site.SignUp("reposter"), site.SignUp("reader")
	var tagged []string
	for _, text := range []string{"#Café #GoLang", "#cafe\u0301 #golang", "#CAFÉ #go #golang"} {
		tagged = slices.Insert(tagged, 0, author.Post(text))
	}
	author.Post("#café for followers", vars{"visibility": "FOLLOWERS"})
	site.Settle()

	// A tag is one tag in any case or form.
	for _, typed := range []string{"café", " #CAFE\u0301 ", "＃ＧｏＬａｎｇ"} {
		assert.Equal(t, tagged, postsOf(site.Anonymous(), "tagFeed(tag: %q", typed), typed)
	}
	assert.Equal(t, "BAD_USER_INPUT tag", reader.Refused(`{ tagFeed(tag: "two words") { liveCursor } }`))

	// A post that comes by several paths is there once, in pages and in the stream.
	for _, tag := range []string{"café", "golang", "go"} {
		act(reader, "followTag(tag: %q)", tag)
	}
	assert.Equal(t, tagged, reader.FeedPosts(1))
	site.Settle() // Or the stream may begin with what those follows bring in.
	stream := reader.Listen(reader.LiveCursor(), "kind item { post { id } }")
	twice := author.Post("#go #golang")
	assert.Equal(t, twice, stream.Next().Get("item.post.id").Str)
	act(author, `editPost(input: {id: %q, text: "no tags"})`, twice)
	assert.Equal(t, "REMOVED", stream.Next().Get("kind").Str)

	// Whoever is blocked does not get a post by its tag.
	act(author, "block(userId: %q)", reader.ID)
	assert.Empty(t, reader.FeedPosts(20))
	assert.Empty(t, postsOf(reader, `tagFeed(tag: "go"`))
	assert.Equal(t, "null", reader.Do(`query($id: ID!) { profileFeed(userId: $id) { liveCursor } }`, vars{"id": author.ID}).Get("profileFeed").Raw)
	act(author, "unblock(userId: %q)", reader.ID)

	// Each mute and unfollow holds on the next read.
	act(reader, `muteWord(word: "#Go")`)
	assert.Equal(t, tagged[1:], reader.FeedPosts(20))
	act(reader, `unmuteWord(word: "#go")`)
	act(reader, `unfollowTag(tag: "CAFÉ")`)
	act(reader, `unfollowTag(tag: "golang")`)
	assert.Equal(t, tagged[:1], reader.FeedPosts(20))
	reader.Follow(reposter)
	reposter.Repost(tagged[2])
	site.Settle()
	assert.Equal(t, []string{tagged[2], tagged[0]}, reader.FeedPosts(20))
	act(reader, "mute(userId: %q, repostsOnly: true)", reposter.ID)
	assert.Equal(t, tagged[:1], reader.FeedPosts(20))
	act(reader, "mute(userId: %q, until: %q)", author.ID, time.Now().Add(time.Hour).Format(time.RFC3339))
	assert.Empty(t, reader.FeedPosts(20))
	assert.Empty(t, postsOf(reader, "publicFeed("))
	assert.Len(t, postsOf(reader, "profileFeed(userId: %q", author.ID), 4)
	site.Advance(time.Hour)
	assert.Equal(t, tagged[:1], reader.FeedPosts(20))
}

func TestTheReadMarkerIsSharedByDevices(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, phone := site.SignUp("author"), site.SignUp("reader")
	laptop := site.SignIn("reader", testrig.Password)
	phone.Follow(author)
	list := phone.Do(`mutation { createList(name: "near") { list { id } } }`).Get("createList.list.id").Str
	act(phone, "addToList(listId: %q, userId: %q)", list, author.ID)
	posts := postSeveral(author, 4)
	author.Post("hidden, and so not counted", vars{"visibility": "MENTIONED"})
	site.Settle()
	cursors := testrig.Strings(phone.Do(`{ homeFeed { edges { cursor } } }`).Get("homeFeed.edges.#.cursor"))
	const mark = `mutation($cursor: String!, $list: ID) { markFeedRead(cursor: $cursor, listId: $list) { readCursor } }`
	counts := func() string {
		return laptop.Do(`query($list: ID!, $than: String) { home: homeFeed(first: 0) { newerCount than: newerCount(than: $than) }
			list: listFeed(listId: $list, first: 0) { newerCount } }`, vars{"list": list, "than": cursors[3]}).Get("[home.newerCount,home.than,list.newerCount]").Raw
	}
	assert.Equal(t, "[null,3,null]", counts())
	assert.Equal(t, feed.Cursors.Cursor(id.ID(posts[1]).Key()+"/"+id.ID(posts[0]).Key()), cursors[1], "a cursor gives the hidden post away")
	var many string
	for i := range 21 {
		many += fmt.Sprintf("n%d: newerCount ", i)
	}
	assert.Equal(t, "LIMIT_EXCEEDED", phone.Refused("{ homeFeed { "+many+"} }"))

	marker := phone.Do(mark, vars{"cursor": cursors[1]}).Get("markFeedRead.readCursor").Str
	assert.Equal(t, marker, laptop.Do(mark, vars{"cursor": cursors[2]}).Get("markFeedRead.readCursor").Str, "a late device moved it down")
	assert.Equal(t, marker, laptop.Do(`{ homeFeed { readCursor } }`).Get("homeFeed.readCursor").Str)
	phone.Do(mark, vars{"cursor": cursors[2], "list": list})
	assert.Equal(t, "[1,3,2]", counts())
	newer, _ := homePage(laptop, vars{"before": marker})
	older, _ := homePage(laptop, vars{"after": marker})
	assert.Equal(t, [][]string{posts[:1], posts[2:]}, [][]string{newer, older})

	site.Advance(time.Minute)
	future := feed.Cursors.Cursor(id.NewSource(func() time.Time { return time.Now().Add(time.Hour) }).Key())
	for _, cursor := range []string{"", "made up", phone.LiveCursor(), future} {
		assert.Equal(t, "BAD_USER_INPUT cursor", phone.Refused(mark, vars{"cursor": cursor}), cursor)
	}
	assert.Equal(t, "NOT_FOUND listId", author.Refused(mark, vars{"cursor": cursors[0], "list": list}))

	// A list's marker lasts as long as the list.
	for _, change := range [][2]string{{`renameList(id: %q, name: "far")`, `["` + list + `"]`}, {`deleteList(id: %q)`, `[]`}} {
		act(phone, change[0], list)
		site.Settle()
		assert.Equal(t, change[1], exportedFile(t, phone, "read-markers.json").Get("#.listId").Raw)
	}
	assert.Equal(t, marker, laptop.Do(`{ homeFeed { readCursor } }`).Get("homeFeed.readCursor").Str)
}

func TestALargeAuthorsChunksHoldNobodyUp(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t, "--feed-push-limit=3", "--feed-push-chunk=1")
	large, small := site.SignUp("large"), site.SignUp("small")
	var readers []*testrig.Client
	for i := range 4 {
		readers = append(readers, site.SignUp(fmt.Sprint("reader", i)))
	}
	first, extra := readers[0], readers[3]
	first.Follow(small)
	for _, reader := range readers[:3] {
		reader.Follow(large)
		reader.LiveCursor() // Now there is a timeline to push to.
	}
	var posts []string
	post := func() {
		posts = slices.Insert(posts, 0, large.Post("news"))
		site.Settle()
	}
	check := func() {
		t.Helper()
		for _, reader := range readers[1:3] {
			assert.Equal(t, posts, reader.FeedPosts(2))
		}
	}

	release := site.Hold("feed.chunks")
	post()
	stream := first.Listen(first.LiveCursor(), "item { post { id } }")
	assert.Equal(t, small.Post("meanwhile"), stream.Next().Get("item.post.id").Str)
	check()
	site.RestartUncached("--feed-push-limit=3", "--feed-push-chunk=1")
	check()
	pulling := site.StoreCalls(readers[1], func() { readers[1].FeedPosts(20) })
	require.Equal(t, 1, release())
	site.Settle()
	check()
	assert.Less(t, site.StoreCalls(readers[1], func() { readers[1].FeedPosts(20) }), pulling, "the author is still being pulled")

	// Over the limit and back, twice.
	for range 2 {
		extra.Follow(large)
		release = site.Hold("feed.chunks")
		post()
		assert.Zero(t, release(), "a pulled post was pushed")
		check()
		act(extra, "unfollow(userId: %q)", large.ID)
		release = site.Hold("feed.chunks")
		post()
		assert.Equal(t, 1, release(), "a post below the limit was not pushed")
		site.Settle()
		check()
	}
}
