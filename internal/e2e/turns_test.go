package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/testrig"
)

// watcher keeps a feed on a screen.
type watcher struct {
	reader  *testrig.Client
	opening string
	screen  testrig.Screen
	stream  *testrig.Stream
	named   map[string]bool // Every item id that the stream has sent.
}

func watch(reader *testrig.Client, field, arguments string) *watcher {
	cursor, opening := reader.LiveCursor(), field+"("+arguments
	return &watcher{
		reader, opening, testrig.NewScreen(reader.FeedOf(opening, 100, testrig.ScreenItem)),
		reader.Subscribe(fmt.Sprintf(`subscription { %sEvents(%s after: %q) { kind itemId item { %s } } }`, field, arguments, cursor, testrig.ScreenItem)),
		map[string]bool{},
	}
}

// agrees applies the events up to a post that has been made to mark their end, and compares the screen with the feed.
func (w *watcher) agrees(t *testing.T, end, after string) {
	t.Helper()
	for done := false; !done; {
		event := w.stream.Next()
		require.NotEqual(t, "GAP", event.Get("kind").Str)
		w.screen.Apply(event)
		w.named[event.Get("itemId").Str], done = true, event.Get("item.post.id").Str == end
	}
	require.Equal(t, testrig.NewScreen(w.reader.FeedOf(w.opening, 100, testrig.ScreenItem)).Lines(), w.screen.Lines(), "%s) after %s", w.opening, after)
}

func TestOpenStreamsFollowTheGraph(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t, "--feed-push-limit=1")
	reader, herald, author, reposter := site.SignUp("reader"), site.SignUp("herald"), site.SignUp("author"), site.SignUp("reposter")
	moderator := site.Staff("moderator", "moderator")
	list := reader.Do(`mutation { createList(name: "near") { list { id } } }`).Get("createList.list.id").Str
	reader.Follow(herald, reposter)
	act(reader, "addToList(listId: %q, userId: %q)", list, herald.ID)
	public, edited := author.Post("rain #tag"), author.Post("sun #other")
	author.Post("for followers", vars{"visibility": "FOLLOWERS"})
	secret := author.Post("for nobody", vars{"visibility": "MENTIONED"})
	herald.Post("an answer", vars{"replyToId": public})
	reposter.Repost(public)
	site.Settle()
	watchers := []*watcher{watch(reader, "homeFeed", ""), watch(reader, "listFeed", fmt.Sprintf("listId: %q", list)), watch(reader, "tagFeed", `tag: "tag"`)}

	for _, step := range []struct {
		by       *testrig.Client
		mutation string
	}{
		{reader, fmt.Sprintf("follow(userId: %q)", author.ID)},
		{reader, fmt.Sprintf("addToList(listId: %q, userId: %q)", list, author.ID)},
		{author, fmt.Sprintf(`editPost(input: {id: %q, text: "sun #other #tag"})`, edited)},
		{reader, fmt.Sprintf("mute(userId: %q, repostsOnly: true)", reposter.ID)},
		{reader, fmt.Sprintf("unmute(userId: %q)", reposter.ID)},
		{reader, fmt.Sprintf("mute(userId: %q)", author.ID)},
		{reader, fmt.Sprintf("unmute(userId: %q)", author.ID)},
		{author, fmt.Sprintf("block(userId: %q)", reader.ID)},
		{author, fmt.Sprintf("unblock(userId: %q)", reader.ID)},
		{reader, `followTag(tag: "Other")`},
		{reader, `unfollowTag(tag: "other")`},
		{moderator, fmt.Sprintf("suspendAccount(userId: %q)", reposter.ID)},
		{reader, `muteWord(word: "sun")`},
		{reader, fmt.Sprintf("removeFromList(listId: %q, userId: %q)", list, author.ID)},
		{author, fmt.Sprintf("deletePost(id: %q)", public)},
	} {
		act(step.by, "%s", step.mutation)
		site.Settle()
		end := herald.Post("#tag")
		for _, w := range watchers {
			w.agrees(t, end, step.mutation)
		}
	}

	for _, w := range watchers {
		assert.NotContains(t, fmt.Sprint(w.named), secret[len("pst_"):])
	}

	t.Log("a deletion is not lost behind an unfollow")
	last := herald.Post("regretted")
	site.Settle()
	cursor := reader.LiveCursor()
	herald.Delete(last)
	act(reader, "unfollow(userId: %q)", herald.ID)
	site.Settle()
	assert.Equal(t, "GAP", reader.Listen(cursor, "kind").Next().Get("kind").Str)

	act(reader, "deleteList(id: %q)", list)
	assert.Equal(t, "complete", watchers[1].stream.End())
}

func TestAPostsStreamHasItsCountsAndReplies(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, reader, other := site.SignUp("author"), site.SignUp("reader"), site.SignUp("other")
	post := author.Post("first", vars{"poll": vars{"options": []string{"a", "b"}}})
	site.Settle()
	listen := func(c *testrig.Client, after string) *testrig.Stream {
		return c.Subscribe(`subscription($id: ID!, $after: String) { postEvents(id: $id, after: $after) {
			cursor kind replyId reply { text } post { text likeCount replyCount reactions { count } poll { options { voteCount } } } } }`, vars{"id": post, "after": after})
	}
	next := func(stream *testrig.Stream, paths string) string {
		return stream.Next().Get("[kind," + paths + "]").Raw
	}
	stream := listen(reader, "")
	start := stream.Next()
	assert.Equal(t, "COUNTED", start.Get("kind").Str)

	act(other, "vote(postId: %q, choices: [1])", post)
	assert.Equal(t, `["COUNTED",[0,1]]`, next(stream, "post.poll.options.#.voteCount"))
	act(other, `react(postId: %q, emoji: "🌊")`, post)
	assert.Equal(t, `["COUNTED",1]`, next(stream, "post.reactions.0.count"))
	act(author, `editPost(input: {id: %q, text: "second"})`, post)
	assert.Equal(t, `["UPDATED","second"]`, next(stream, "post.text"))
	other.Post("hidden", vars{"replyToId": post, "visibility": "MENTIONED"})
	reader.Follow(other)
	reply := other.Post("an answer", vars{"replyToId": post, "visibility": "FOLLOWERS"})
	assert.Equal(t, `["REPLY_ADDED","an answer"]`, next(stream, "reply.text"))
	stream.Drop()

	t.Log("replies are replayed, and on 2G counts merge")
	other.Delete(reply)
	site.Settle()
	reader.Do(setDevice, vars{"input": vars{"network": "NET_2G"}})
	stream = listen(reader, start.Get("cursor").Str)
	assert.Equal(t, []string{`["UPDATED",null]`, `["REPLY_REMOVED","` + reply + `"]`, `["COUNTED",null]`},
		[]string{next(stream, "replyId"), next(stream, "replyId"), next(stream, "replyId")})
	for _, liker := range []*testrig.Client{author, other} {
		act(liker, "like(postId: %q)", post)
		other.Post("between likes", vars{"replyToId": post, "visibility": "FOLLOWERS"})
		assert.Equal(t, `["REPLY_ADDED"]`, stream.Next().Get("[kind]").Raw)
	}
	site.Advance(15 * time.Second)
	act(other, "like(postId: %q)", post)
	assert.Equal(t, `["COUNTED",2]`, next(stream, "post.likeCount"))

	act(reader, "mute(userId: %q)", other.ID)
	assert.Equal(t, `["GAP",null]`, next(stream, "post"))
	act(author, "block(userId: %q)", reader.ID)
	assert.Equal(t, `["REMOVED",null]`, next(stream, "post"))
	assert.Equal(t, "complete", stream.End())
}
