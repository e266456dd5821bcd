package e2e

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/internal/testrig"
	"tidings/subgraphs/feed"
)

const (
	forYou = `query($first: Int, $after: String) { forYouFeed(first: $first, after: $after) { restarted pageInfo { hasNextPage endCursor }
		edges { node { post { id likeCount author { handle } } reason { kind tag account { handle } } } } } }`
	twoDayLogins = "--auth-token-lifetime=48h"
	pastRetry    = 11 * time.Second
)

type rankedPage struct{ gjson.Result }

func rankedAfter(c *testrig.Client, first int, after string) rankedPage {
	return rankedPage{c.Do(forYou, vars{"first": first, "after": after}).Get("forYouFeed")}
}

func (p rankedPage) posts() []string { return testrig.Strings(p.Get("edges.#.node.post.id")) }
func (p rankedPage) end() string     { return p.Get("pageInfo.endCursor").Str }

// rankedFrom pages from a cursor to the end of its ranking.
func rankedFrom(t *testing.T, c *testrig.Client, size int, after string) (posts []string) {
	t.Helper()
	for more := true; more; {
		p := rankedAfter(c, size, after)
		require.False(t, p.Get("restarted").Bool())
		posts, after, more = append(posts, p.posts()...), p.end(), p.Get("pageInfo.hasNextPage").Bool()
		require.True(t, !more || len(p.posts()) == size, "a page was not refilled")
	}
	return posts
}

func rankedReasons(c *testrig.Client) map[string]string {
	reasons := map[string]string{}
	for _, node := range rankedAfter(c, 100, "").Get("edges.#.node").Array() {
		r := node.Get("reason")
		reasons[node.Get("post.id").Str] = strings.TrimSpace(r.Get("kind").Str + " " + r.Get("account.handle").Str + r.Get("tag").Str)
	}
	return reasons
}

// rerank has a fresh ranking made, without the reader's being served anything.
func rerank(site *testrig.Site, c *testrig.Client) {
	site.Advance(2 * time.Minute)
	rankedAfter(c, 0, "")
	site.Settle()
	site.Advance(pastRetry)
}

func exportedFile(t *testing.T, c *testrig.Client, name string) gjson.Result {
	t.Helper()
	body := c.Fetch(http.MethodGet, exportLink(c), nil).Body
	archive := contract.Must(zip.NewReader(bytes.NewReader(body), int64(len(body))))(t)
	return gjson.ParseBytes(contract.Must(fs.ReadFile(archive, name))(t))
}

func TestTheForYouFeed(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t, twoDayLogins)
	reader, friend, known, stranger, newcomer := site.SignUp("reader"), site.SignUp("friend"), site.SignUp("known"), site.SignUp("stranger"), site.SignUp("newcomer")
	reader.Follow(friend)
	friend.Follow(stranger)
	act(reader, `followTag(tag: "tea")`)
	reader.Post("my own #pottery")
	followed, secret := friend.Post("for followers", vars{"visibility": "FOLLOWERS"}), stranger.Post("for followers", vars{"visibility": "FOLLOWERS"})
	acted, familiar := known.Post("liked by the reader"), known.Post("by the same author")
	popular, reposted, liked := stranger.Post("popular"), stranger.Post("reposted"), stranger.Post("liked")
	tagged, usedTag, plain := stranger.Post("#Tea"), stranger.Post("#Pottery"), stranger.Post("bookmarked, which is private")
	stranger.Post("half a conversation", vars{"replyToId": popular})
	for c, acts := range map[*testrig.Client][][2]string{
		friend:             {{"repost", reposted}, {"like", reposted}, {"like", liked}, {"like", secret}, {"bookmark", plain}},
		site.SignUp("fan"): {{"like", popular}}, reader: {{"like", acted}}, known: {{"like", popular}, {"repost", popular}},
	} {
		for _, a := range acts {
			c.Do(testrig.ToPost(a[0], a[1]))
		}
	}
	site.Settle()

	// A reader has something at once, and however often they ask, the workers are asked once.
	release := site.Hold("feed.rankings")
	opening, answered := rankedAfter(reader, 1, ""), time.Now()
	retry := func() []string {
		taken := time.Since(answered) // However slowly the test runs.
		site.Advance(-taken)
		defer site.Advance(taken)
		return rankedAfter(reader, 1, "").posts()
	}
	assert.Equal(t, []string{reposted}, opening.posts())
	for range 3 {
		assert.Equal(t, opening.posts(), retry())
	}
	site.Settle()
	require.Equal(t, 1, release())
	site.Settle()
	assert.Equal(t, opening.posts(), retry(), "a retry gets what was lost, though there is a ranking now")
	site.Advance(pastRetry)

	// The ranking goes by affinity and engagement before age, and ends with what has been served.
	order := rankedFrom(t, reader, 3, "")
	require.Len(t, order, 8)
	assert.Equal(t, []string{plain, reposted}, order[6:])
	want := map[string]string{
		followed: "FOLLOWED_AUTHOR friend", reposted: "REPOSTED_BY_FOLLOWEE friend", liked: "LIKED_BY_FOLLOWEE friend", tagged: "FOLLOWED_TAG Tea",
		familiar: "FAMILIAR_AUTHOR known", usedTag: "FAMILIAR_TAG Pottery", popular: "POPULAR", plain: "RECENT",
	}
	require.Equal(t, want, rankedReasons(reader))

	// Each change holds on the next read of the same ranking, and undoing it brings the posts back.
	release = site.Hold("feed.rankings")
	for _, c := range []struct {
		who      *testrig.Client
		do, undo string
		gone     []string
	}{
		{reader, `muteWord(word: "bookmarked")`, `unmuteWord(word: "bookmarked")`, []string{plain}},
		{reader, `unfollowTag(tag: "tea")`, `followTag(tag: "tea")`, []string{tagged}},
		{reader, `mute(userId: FRIEND)`, `unmute(userId: FRIEND)`, []string{followed, reposted, liked}},
		{reader, `mute(userId: FRIEND, repostsOnly: true)`, `unmute(userId: FRIEND)`, []string{reposted}},
		{reader, `unfollow(userId: FRIEND)`, `follow(userId: FRIEND)`, []string{followed, reposted, liked}},
		{friend, `unlike(postId: LIKED)`, `like(postId: LIKED)`, []string{liked}},
		{stranger, `block(userId: READER)`, `unblock(userId: READER)`, []string{popular, reposted, liked, tagged, usedTag, plain}},
	} {
		names := strings.NewReplacer("FRIEND", `"`+friend.ID+`"`, "READER", `"`+reader.ID+`"`, "LIKED", `"`+liked+`"`)
		act(c.who, "%s", names.Replace(c.do))
		left := slices.DeleteFunc(slices.Collect(maps.Keys(want)), func(post string) bool { return slices.Contains(c.gone, post) })
		assert.ElementsMatch(t, left, rankedFrom(t, reader, 2, ""), c.do)
		act(c.who, "%s", names.Replace(c.undo))
	}
	require.Equal(t, want, rankedReasons(reader))

	// A new account starts with what is popular, and pages on through that as posts and its ranking arrive.
	start := rankedAfter(newcomer, 2, "")
	assert.Equal(t, popular, start.posts()[0])
	rest := rankedFrom(t, newcomer, 100, start.end())
	assert.NotContains(t, rest, followed)
	for i := range 10 {
		for _, author := range []*testrig.Client{friend, friend, known, stranger} {
			author.Post(fmt.Sprint("more ", i))
		}
	}
	site.Settle()
	release()
	rerank(site, newcomer)
	assert.Equal(t, rest, rankedFrom(t, newcomer, 2, start.end()))

	// Authors take turns, though the followed one has the best twenty.
	rerank(site, reader)
	first := rankedAfter(reader, 9, "")
	assert.Equal(t, slices.Repeat([]string{"friend", "known", "stranger"}, 3), testrig.Strings(first.Get("edges.#.node.post.author.handle")))

	// A fresh ranking opens with nothing that was served, even after it was made.
	rerank(site, reader)
	second := rankedAfter(reader, 9, first.end())
	site.Advance(pastRetry)
	for _, post := range rankedAfter(reader, 22, "").posts() {
		assert.NotContains(t, slices.Concat(order, first.posts(), second.posts()), post)
	}

	// The older one stays frozen, in another process too.
	rest = rankedFrom(t, reader, 100, second.end())
	assert.Len(t, id.Unique(id.Each(slices.Concat(first.posts(), second.posts(), rest), func(post string) id.ID { return id.ID(post) })), 48)
	latest := friend.Post("the latest")
	rerank(site, reader)
	site.FlushTimelines()
	site.Restart(twoDayLogins)
	awaitDown(t, site.Endpoint)
	assert.Equal(t, rest, rankedFrom(t, reader, 7, second.end()))
	assert.Equal(t, []string{latest}, rankedAfter(reader, 1, "").posts())

	// Store calls do not grow with the page. Nobody is behind the newcomer's reasons, and both pages have been served.
	rerank(site, newcomer)
	calls := func(size int) int {
		rankedAfter(newcomer, size, "")
		return site.StoreCalls(newcomer, func() { require.Len(t, rankedAfter(newcomer, size, "").posts(), size) })
	}
	testrig.Until(t, "both pages cost the same", func() bool { return calls(4) == calls(40) })

	// A cursor is good only for its reader, and only for a day. Then the feed carries on from the top of another ranking.
	assert.True(t, rankedAfter(known, 1, first.end()).Get("restarted").Bool())
	for _, cursor := range []string{"made up", feed.Cursors.Cursor("1.1.001"), feed.RankedCursors.Cursor("1.1"), feed.RankedCursors.Cursor("1.1.001x")} {
		assert.Equal(t, "BAD_USER_INPUT after", reader.Refused(forYou, vars{"after": cursor}), cursor)
	}
	site.Advance(25 * time.Hour)
	news := friend.Post("a day later")
	expired := rankedAfter(reader, 1, first.end())
	assert.True(t, expired.Get("restarted").Bool())
	assert.Equal(t, []string{news}, expired.posts())

	// What was served is exported. Erasure leaves nothing of a reader, an author or an account behind a reason.
	assert.ElementsMatch(t, slices.Concat(first.posts(), second.posts(), rest, []string{latest, news}), testrig.Strings(exportedFile(t, reader, "for-you.json").Get("#.postId")))
	rerank(site, friend)
	rankedAfter(friend, 5, "")
	rerank(site, reader)
	require.Equal(t, "LIKED_BY_FOLLOWEE friend", rankedReasons(reader)[liked])
	kept := rankedAfter(reader, 1, "").end()
	friend.Do(deleteAccount, vars{"password": testrig.Password})
	left := rankedFrom(t, reader, 100, kept)
	assert.Contains(t, left, plain)
	assert.NotContains(t, left, liked)
	awaitErasure(t, site, id.ID(friend.ID).Key(), id.ID(news).Key(), id.ID(followed).Key())
	assert.Equal(t, left, rankedFrom(t, reader, 100, kept))
}

func TestARankingWaitsForAReaderWhoComesBack(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t, twoDayLogins)
	reader, friend, known, stranger := site.SignUp("reader"), site.SignUp("friend"), site.SignUp("known"), site.SignUp("stranger")
	reader.Follow(friend)
	reader.Post("an answer", vars{"replyToId": known.Post("answered")})
	boast := stranger.Post("a boast")
	for range 3 {
		stranger.Post("how true", vars{"replyToId": boast})
	}
	site.Settle()
	assert.Equal(t, map[string]string{boast: "RECENT"}, rankedReasons(reader), "a starter too leaves out what was answered")
	site.Settle()

	site.Advance(20 * time.Hour)
	familiar := known.Post("older, but closer")
	plain := stranger.Post("newer")
	site.Settle()
	site.Sweep()
	site.Settle()

	site.Advance(4 * time.Hour)
	news := friend.Post("since it was ranked")
	site.Settle()
	assert.Equal(t, []string{news, familiar, plain, boast}, rankedFrom(t, reader, 2, ""))
}
