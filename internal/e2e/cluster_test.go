package e2e

import (
	"fmt"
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

	assertNginxSharesOnlyPublicReads(t, front, author, post)

	t.Log("an MQTT session made through nginx is found on each gateway")
	assert.False(t, dialMQTT(t, front, follower, "phone").Resumed)
	assert.True(t, dialMQTT(t, one, follower, "phone").Resumed && dialMQTT(t, two, follower, "phone").Resumed)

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

func assertNginxSharesOnlyPublicReads(t *testing.T, front *testrig.Endpoint, author *testrig.Client, photoPost string) {
	t.Log("nginx keeps a public read once for each device and encoding")
	nobody := front.Anonymous().With("Accept-Encoding", "identity")
	query := fmt.Sprintf(`{ post(id: %q) { media { best { width mimeType } renditions { url } } } }`, photoPost)
	for _, outcome := range []string{"MISS", "HIT"} {
		for _, variant := range []struct{ header, value, encoding, best string }{
			{"Save-Data", "off", "", `{"width":720,"mimeType":"image/jpeg"}`},
			{"Sec-CH-Viewport-Width", "360", "", `{"width":360,"mimeType":"image/jpeg"}`},
			{"Tidings-Formats", "webp", "", `{"width":720,"mimeType":"image/webp"}`},
			{"Accept-Encoding", "gzip", "gzip", ""},
			{"Accept-Encoding", "br", "br", ""},
		} {
			response := get(nobody.With(variant.header, variant.value), query)
			assert.Equal(t, outcome, response.Header.Get("X-Cache"), variant)
			assert.Equal(t, variant.encoding, response.Header.Get("Content-Encoding"), variant)
			if variant.encoding == "" {
				assert.Equal(t, variant.best, response.Get("data.post.media.0.best").Raw)
			}
		}
	}
	unchanged := get(nobody.With("If-None-Match", get(nobody, query).Header.Get("ETag")), query)
	assert.Equal(t, "304 HIT", fmt.Sprint(unchanged.Status, " ", unchanged.Header.Get("X-Cache")))

	t.Log("a viewer's answer is neither stored nor taken from the cache")
	hiddenPost := author.Post("hidden", vars{"visibility": "MENTIONED"})
	defer author.Delete(hiddenPost)
	hidden := fmt.Sprintf(`{ post(id: %q) { text } }`, hiddenPost)
	author = author.With("Accept-Encoding", "identity")
	for _, outcome := range []string{"MISS", "HIT"} {
		own, others := get(author, hidden), get(nobody, hidden)
		assert.Equal(t, "hidden", own.Get("data.post.text").Str)
		assert.Empty(t, own.Header.Get("X-Cache"))
		assert.Equal(t, outcome+" null", others.Header.Get("X-Cache")+" "+others.Get("data.post").Raw)
		assert.Equal(t, "MISS", get(nobody, `{ me { id } }`).Header.Get("X-Cache"))
	}
	assert.Equal(t, http.StatusNotModified, get(author.With("If-None-Match", get(author, hidden).Header.Get("ETag")), hidden).Status)
}
