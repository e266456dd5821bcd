package e2e

import (
	"net/http"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"tidings/internal/stacktest"
	"tidings/internal/testrig"
)

func subgraphNames() []string {
	return []string{"users", "social", "media", "feed", "search", "notifications"}
}

func TestEachSubgraphIsServedAlone(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	for _, name := range subgraphNames() {
		assert.Equal(t, http.StatusNotFound, site.Anonymous().Fetch(http.MethodPost, "/subgraphs/"+name, nil).Status, "beside a gateway, %s is not public", name)
	}
	for name, own := range map[string]string{
		"users": "signUp(", "social": "suggestedUsers(", "media": "updateMedia(", "feed": "homeFeed(", "search": "searchPosts(", "notifications": "unreadCount",
	} {
		site.Restart("--roles", name)
		assert.Contains(t, site.Anonymous().Do(`{ _service { sdl } }`).Get("_service.sdl").Str, own)
		assert.Equal(t, "GRAPHQL_VALIDATION_FAILED", site.Anonymous().Refused(`{ noSuchField }`))
	}
}

func TestASubgraphJudgesEntitiesForTheTokenItIsGiven(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author := site.SignUp("author")
	keys := vars{"keys": []vars{
		{"__typename": "Post", "id": author.Post("private", vars{"visibility": "MENTIONED"})},
		{"__typename": "Post", "id": "pst_none"},
		{"__typename": "Post", "id": author.Post("public")},
	}}
	const entities = `query($keys: [_Any!]!) { _entities(representations: $keys) { ... on Post { text } } }`

	site.Restart("--roles", "feed")

	assert.JSONEq(t, `[{"text": "private"}, null, {"text": "public"}]`, author.Do(entities, keys).Get("_entities").Raw)
	assert.JSONEq(t, `[null, null, {"text": "public"}]`, site.Anonymous().Do(entities, keys).Get("_entities").Raw)
	assert.Equal(t, "UNAUTHENTICATED", author.With("Authorization", "Bearer "+author.ID).Refused(entities, keys))
}

func TestAGatewayAloneReachesSubgraphsOverHTTP(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, follower := site.SignUp("author"), site.SignUp("follower")
	photo := author.Upload(testrig.Photo(t, 720, 90))
	site.Restart("--roles", "users,social,media,feed,search,notifications,worker")
	flags := []string{"gateway", "--supergraph", filepath.Join(stacktest.Root(), "graph", "supergraph.graphqls")}
	for _, name := range subgraphNames() {
		flags = append(flags, "--subgraph", name+"="+site.URL+"/subgraphs/"+name)
	}
	gateway := binary(t).Spawn(t, flags...)
	author, follower = author.At(gateway.Endpoint), follower.At(gateway.Endpoint)
	follower.Follow(author)
	stream := follower.With("Tidings-Formats", "webp", "Sec-CH-Viewport-Width", "360").Subscribe(photoEvents(follower.LiveCursor()))

	post := author.Post("over HTTP", vars{"mediaIds": []string{photo}})

	event := stream.Next().Get("item.post")
	assert.Equal(t, post, event.Get("id").Str)
	assert.EqualValues(t, 1, event.Get("author.followerCount").Int())
	assert.Equal(t, "image/webp 360", event.Get("media.0.best.mimeType").Str+" "+event.Get("media.0.best.width").Raw)
	assert.Equal(t, "UNAUTHENTICATED", gateway.Anonymous().Refused(`{ homeFeed { liveCursor } }`))
	assert.Equal(t, "BAD_USER_INPUT text", author.Refused(testrig.CreatePost, vars{"input": vars{"text": " "}}))

	follower.Do(`mutation { signOut { sessionId } }`)
	assert.NotEqual(t, "complete", stream.End(), "the client must know to come back")
}
