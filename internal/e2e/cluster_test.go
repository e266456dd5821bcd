package e2e

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/stacktest"
	"tidings/internal/testrig"
)

func TestSeparateProcessesBehindNginx(t *testing.T) {
	stacktest.Require(t)
	cluster := binary(t).Cluster(t, 17440, "--no-rate-limits")
	front, one, two := cluster.Front, cluster.Gateways[0], cluster.Gateways[1]
	author, follower := front.SignUp("author"), front.SignUp("follower")
	follower.Follow(author)

	t.Log("streams pass through nginx, and public media is cached there")
	query := photoEvents(follower.LiveCursor())
	socket, sse := follower.StockClient("ws", query, smallPhone()), follower.StockClient("sse", query, vars{})
	post := author.Post("a photo", vars{"mediaIds": []string{author.Upload(testrig.Photo(t, 720, 90))}})
	event := arrival(socket)
	assertPhotoEvent(t, event, front.Anonymous(), post, "image/webp", 360)
	assertPhotoEvent(t, arrival(sse), front.Anonymous(), post, "image/jpeg", 720)
	again := front.Anonymous().Fetch(http.MethodGet, event.Get("item.post.media.0.best.url").Str, nil)
	assert.Equal(t, "HIT HTTP/2.0", again.Header.Get("X-Cache")+" "+again.Proto)

	t.Log("what is not public is not cached, and subgraphs and the worker are not exposed")
	private := author.Upload(testrig.Photo(t, 32, 32))
	signed := author.Do(`query($id: ID!) { media(id: $id) { best { url } } }`, vars{"id": private}).Get("media.best.url").Str
	for range 2 {
		assert.Equal(t, "MISS", front.Anonymous().Fetch(http.MethodGet, signed, nil).Header.Get("X-Cache"))
	}
	assert.Equal(t, http.StatusNotFound, front.Anonymous().Fetch(http.MethodPost, "/subgraphs/feed", nil).Status)
	assert.Equal(t, http.StatusNotFound, cluster.Worker.Anonymous().Fetch(http.MethodPost, "/graphql", nil).Status)

	t.Log("a delete or a sign-out on one gateway reaches the other")
	stream := follower.At(two).Listen(follower.LiveCursor(), "kind")
	author.At(one).Delete(post)
	for kind := ""; kind != "REMOVED"; {
		kind = stream.Next().Get("kind").Str
	}
	assert.Empty(t, follower.At(two).FeedPosts(20))
	follower.At(one).Do(`mutation { signOut { sessionId } }`)
	assert.Equal(t, 4403, stream.Closed())
	assert.Equal(t, "UNAUTHENTICATED", follower.At(two).Refused(`{ me { id } }`))

	t.Log("a lost subgraph costs its fields, and a lost gateway nothing")
	cluster.Kill("notifications")
	cluster.Kill("gateway1")
	testrig.Until(t, "the gateway has gone", func() bool {
		_, err := one.Anonymous().Send(http.MethodGet, "/healthz", nil)
		return err != nil
	})
	for range 4 {
		partial := author.Try(`{ me { handle } notifications { unreadCount } }`)
		require.JSONEq(t, `{"me": {"handle": "author"}, "notifications": null}`, partial.Get("data").Raw)
		assert.Equal(t, "UNAVAILABLE", partial.Get("errors.0.extensions.code").Str)
	}
	awaitDown(t, front, "notifications-subgraph")
}
