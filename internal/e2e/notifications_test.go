package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"tidings/internal/stacktest"
	"tidings/internal/testrig"
)

const markRead = `mutation($upTo: String) { markNotificationsRead(upTo: $upTo) { unreadCount } }`

// inbox sums each notification up as its kind and its actors.
func inbox(c *testrig.Client) []string {
	lines := []string{}
	for _, n := range c.Do(`{ notifications { edges { node { kind actors { handle } } } } }`).Get("notifications.edges.#.node").Array() {
		lines = append(lines, n.Get("kind").Str+" "+strings.Join(testrig.Strings(n.Get("actors.#.handle")), " "))
	}
	return lines
}

func TestEachActNotifiesOnceUntilItIsUndone(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, reader, fan := site.SignUp("author"), site.SignUp("reader"), site.SignUp("fan")
	post := author.Post("a note to @author")
	author.Do(testrig.ToPost("like", post))
	reader.Follow(author, author)
	reader.Do(testrig.ToPost("like", post))
	reader.Repost(post)
	emoji := func(verb string) {
		reader.Do(`mutation($id: ID!) { a: `+verb+`(postId: $id, emoji: "🎉") { post { id } } b: `+verb+`(postId: $id, emoji: "👀") { post { id } } }`, vars{"id": post})
	}
	emoji("react")
	reply := reader.Post("a reply to @author", vars{"replyToId": post})
	reader.Post("a quote", vars{"quoteId": post})
	reader.Post("a mention of @author")
	reader.Post("a reply that the author may not see", vars{"replyToId": post, "visibility": "FOLLOWERS"})
	site.Settle()
	fan.Do(testrig.ToPost("like", post))
	site.Settle()

	lines := inbox(author)
	assert.ElementsMatch(t, []string{"LIKE fan reader", "FOLLOW reader", "REACTION reader", "REPOST reader", "REPLY reader", "QUOTE reader", "MENTION reader"}, lines)
	assert.Equal(t, "LIKE fan reader", lines[0])
	assert.Len(t, listed(author, `notifications(%s) %s`), len(lines))

	reader.Do(testrig.ToAccount("unfollow", author.ID))
	reader.Do(testrig.ToPost("undoRepost", post))
	emoji("unreact")
	reader.Delete(reply)
	author.Do(testrig.ToAccount("block", fan.ID))
	site.Settle()

	assert.ElementsMatch(t, []string{"LIKE reader", "QUOTE reader", "MENTION reader"}, inbox(author))
	assert.EqualValues(t, 3, author.Do(`{ notifications { unreadCount } }`).Get("notifications.unreadCount").Int())
}

func TestWhatArrivesAfterAReadMarkStaysUnread(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, reader := site.SignUp("author"), site.SignUp("reader")
	reader.Follow(author)
	site.Settle()
	shown := author.Do(`{ notifications { edges { cursor node { id } } } }`).Get("notifications.edges.0")
	reader.Post("for @author")
	site.Settle()

	assert.JSONEq(t, `{"unreadCount": 1}`, author.Do(markRead, vars{"upTo": shown.Get("cursor").Str}).Get("markNotificationsRead").Raw)
	assert.JSONEq(t, `[false, true]`, author.Do(`{ notifications { edges { node { read } } } }`).Get("notifications.edges.#.node.read").Raw)
	assert.JSONEq(t, `{"unreadCount": 0}`, author.Do(markRead).Get("markNotificationsRead").Raw)

	node := `{ node(id: ` + shown.Get("node.id").Raw + `) { ... on Notification { kind actorCount post { id } } } }`
	assert.JSONEq(t, `{"node": {"kind": "FOLLOW", "actorCount": 1, "post": null}}`, author.Do(node).Raw)
	assert.JSONEq(t, `{"node": null}`, reader.Do(node).Raw)
}

// inboxStream subscribes to a client's notifications after a cursor, or from now on.
func inboxStream(c *testrig.Client, after string) *testrig.Stream {
	if after == "" {
		after = c.Do(`{ notifications(first: 0) { liveCursor } }`).Get("notifications.liveCursor").Str
	}
	return c.Subscribe(`subscription($after: String) { notificationEvents(after: $after) {
		cursor kind notificationId unreadCount unreadIds notification { kind actors { handle } } } }`, vars{"after": after})
}

// awaitInbox reads up to an event that has a kind, an unread count and perhaps a notification. Before it
// there may only be repeats of the last one.
func awaitInbox(t *testing.T, stream *testrig.Stream, last gjson.Result, want string) gjson.Result {
	t.Helper()
	for {
		event := stream.Next()
		got := strings.Join(testrig.Strings(event.Get("[kind,unreadCount,notification.kind,notification.actors.#.handle].@flatten")), " ")
		if got == want || event.Get("notificationId").Raw != last.Get("notificationId").Raw {
			require.Equal(t, want, got)
			return event
		}
	}
}

func TestANotificationStreamFollowsTheInbox(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, fan, other := site.SignUp("author"), site.SignUp("fan"), site.SignUp("other")
	post := author.Post("a post")
	stream := inboxStream(site.SignIn("author", testrig.Password), "")
	var last gjson.Result
	expect := func(want string) {
		t.Helper()
		last = awaitInbox(t, stream, last, want)
		site.Settle()
	}

	fan.Do(testrig.ToPost("like", post))
	expect("CHANGED 1 LIKE fan")
	likes := last.Get("notificationId").Str
	other.Do(testrig.ToPost("like", post))
	expect("CHANGED 1 LIKE other fan")
	shown := author.Do(`{ notifications { pageInfo { startCursor } } }`).Get("notifications.pageInfo.startCursor").Str
	reply := fan.Post("a reply", vars{"replyToId": post})
	expect("CHANGED 2 REPLY fan")
	unread := last.Get("[notificationId]").Raw
	author.Do(markRead, vars{"upTo": shown})
	expect("READ 1")
	assert.JSONEq(t, unread, last.Get("unreadIds").Raw)

	fan.Delete(fan.Post("a reply that the author may not see", vars{"replyToId": post, "visibility": "FOLLOWERS"}))
	fan.Delete(reply)
	expect("REMOVED 0")
	author.Do(testrig.ToAccount("mute", other.ID))
	expect("CHANGED 0 LIKE fan")
	fan.Do(testrig.ToAccount("block", author.ID))
	expect("REMOVED 0")
	assert.Equal(t, likes, last.Get("notificationId").Str)

	stream.Drop()
	author.Do(testrig.ToAccount("unmute", other.ID))
	site.Settle()
	site.Restart()
	stream = inboxStream(author, last.Get("cursor").Str)
	expect("CHANGED 0 LIKE other")

	const prefer = `mutation($inbox: Boolean) { setNotificationPreference(kind: LIKE, inbox: $inbox) { preference { kind inbox push } } }`
	assert.JSONEq(t, `{"kind": "LIKE", "inbox": false, "push": true}`, author.Do(prefer, vars{"inbox": false}).Get("*.preference").Raw)
	expect("GAP 0")
	assert.JSONEq(t, `["LIKE"]`, author.Do(`{ notificationPreferences { kind inbox } }`).Get("notificationPreferences.#(inbox==false)#.kind").Raw)
	assert.Empty(t, inbox(author))
	author.Do(prefer, vars{"inbox": true})
	expect("GAP 0")

	author.Delete(post)
	expect("REMOVED 0")
}

func TestANotificationStreamResumesOnAnotherGateway(t *testing.T) {
	stacktest.Require(t)
	cluster := binary(t).Cluster(t, 17680, "--no-rate-limits")
	author, fan := cluster.Gateways[1].SignUp("author"), cluster.Gateways[1].SignUp("fan")
	stream := inboxStream(author.At(cluster.Gateways[0]), "")
	fan.Follow(author)
	last := awaitInbox(t, stream, gjson.Result{}, "CHANGED 1 FOLLOW fan")
	author.Do(markRead)
	last = awaitInbox(t, stream, last, "READ 0")

	cluster.Kill("gateway1")
	fan.Post("for @author")
	awaitInbox(t, inboxStream(author, last.Get("cursor").Str), last, "CHANGED 1 MENTION fan")
}
