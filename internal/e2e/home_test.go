package e2e

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"tidings/internal/id"
	"tidings/internal/testrig"
)

// homePage returns the posts of one page of the home feed, and its PageInfo.
func homePage(c *testrig.Client, arguments vars) ([]string, gjson.Result) {
	page := c.Do(`query($first: Int, $after: String, $last: Int, $before: String) {
		homeFeed(first: $first, after: $after, last: $last, before: $before) {
			edges { node { post { id } } } pageInfo { hasNextPage hasPreviousPage startCursor endCursor } } }`, arguments).Get("homeFeed")
	return testrig.Strings(page.Get("edges.#.node.post.id")), page.Get("pageInfo")
}

// postSeveral returns the ids of n new posts, newest first.
func postSeveral(author *testrig.Client, n int, more ...vars) []string {
	posts := make([]string, n)
	for i := range slices.Backward(posts) {
		posts[i] = author.Post("one of several", more...)
	}
	return posts
}

func TestPagingIsUndisturbedByWhatArrives(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t, "--feed-timeline-length=3", "--auth-token-lifetime=1000h")
	author, reader := site.SignUp("author"), site.SignUp("reader")
	reader.Follow(author)
	// While the clock is behind the last id, all the posts share its timestamp.
	site.Advance(time.Hour)
	site.SignUp("early")
	site.Advance(-time.Hour)
	posts := postSeveral(author, 6)
	require.Equal(t, id.ID(posts[0]).Time(), id.ID(posts[5]).Time())
	site.Advance(time.Hour)
	site.Settle()
	top, info := homePage(reader, vars{"first": 2})
	assert.Equal(t, posts[:2], top)

	newest := author.Post("while the reader pages")
	author.Repost(posts[0])
	author.Repost(posts[4])
	site.Settle()
	site.Advance(7 * 24 * time.Hour)
	site.Restart("--feed-timeline-length=3")

	rest, info := homePage(reader, vars{"first": 4, "after": info.Get("endCursor").Str})
	assert.Equal(t, posts[2:], rest)
	assert.False(t, info.Get("hasNextPage").Bool())
	assert.Equal(t, []string{posts[4], posts[0], newest, posts[1], posts[2], posts[3], posts[5]}, reader.FeedPosts(2))
}

func TestLastAndBeforeGiveTheNewerItemsNextToACursor(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	reader := site.SignUp("reader")
	oldest := reader.Post("already shown")
	_, info := homePage(reader, vars{"first": 1})
	posts := postSeveral(reader, 3)

	near, info := homePage(reader, vars{"last": 2, "before": info.Get("startCursor").Str})
	assert.Equal(t, posts[1:], near)
	assert.True(t, info.Get("hasPreviousPage").Bool())

	far, info := homePage(reader, vars{"last": 2, "before": info.Get("startCursor").Str})
	assert.Equal(t, posts[:1], far)
	assert.False(t, info.Get("hasPreviousPage").Bool())

	below, _ := homePage(reader, vars{"after": info.Get("endCursor").Str})
	assert.Equal(t, []string{posts[1], posts[2], oldest}, below)
}

func TestAPageOfHiddenPostsIsRefilled(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, reader := site.SignUp("author"), site.SignUp("reader")
	reader.Follow(author)
	var shown []string
	for range 2 {
		postSeveral(author, 6, vars{"visibility": "MENTIONED"})
		shown = slices.Insert(shown, 0, author.Post("for everyone"))
	}
	postSeveral(author, 6, vars{"visibility": "MENTIONED"})
	site.Settle()

	first, info := homePage(reader, vars{"first": 1})
	assert.Equal(t, shown[:1], first)
	assert.True(t, info.Get("hasNextPage").Bool())
	second, info := homePage(reader, vars{"first": 1, "after": info.Get("endCursor").Str})
	assert.Equal(t, shown[1:], second)
	assert.False(t, info.Get("hasNextPage").Bool())
	assert.Equal(t, shown, listed(reader, `user(handle: "author") { posts(%s) %s }`))
}

func TestTheNextReadFollowsTheGraph(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, reader := site.SignUp("author"), site.SignUp("reader")
	post := author.Post("for followers", vars{"visibility": "FOLLOWERS"})
	assert.Empty(t, reader.FeedPosts(20))

	reader.Follow(author)
	assert.Equal(t, []string{post}, reader.FeedPosts(20))

	reader.Do(testrig.ToAccount("unfollow", author.ID))
	assert.Empty(t, reader.FeedPosts(20))
}

func TestAPostStaysInTheFeedWhileItsRepostAwaitsFanOut(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, reposter, reader := site.SignUp("author"), site.SignUp("reposter"), site.SignUp("reader")
	reader.Follow(author, reposter)
	posts := postSeveral(author, 2)
	site.Settle()
	site.Restart("--roles=gateway,users,social,feed")
	assert.Equal(t, posts, reader.FeedPosts(20))

	reposter.Repost(posts[1])
	own := reader.Post("pushed at once, above the repost")

	assert.Equal(t, []string{own, posts[0], posts[1]}, reader.FeedPosts(20))
}
