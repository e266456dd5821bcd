package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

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
	reader.Do(testrig.ToPost("repost", post))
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
