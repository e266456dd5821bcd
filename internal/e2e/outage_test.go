package e2e

import (
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/mongodb/mongotest"
	"tidings/internal/stacktest"
	"tidings/internal/testrig"
)

// outage is a site with an author and a follower, whose way to one server can be cut.
type outage struct {
	*testrig.Site
	valve            *stacktest.Valve
	flag             string
	author, follower *testrig.Client
}

// startOutage routes a server through a valve. In flag, ADDRESS stands for the valve's.
func startOutage(t *testing.T, server, flag string) outage {
	t.Parallel()
	stacktest.Require(t)
	o := outage{valve: stacktest.NewValve(t, server)}
	o.flag = strings.ReplaceAll(flag, "ADDRESS", o.valve.Address)
	o.Site = testrig.Start(t, o.flag)
	o.author, o.follower = o.SignUp("author"), o.SignUp("follower")
	o.follower.Follow(o.author)
	o.Settle()
	return o
}

// awaitDown waits until /readyz names exactly these dependencies.
func awaitDown(t *testing.T, site *testrig.Endpoint, names ...string) {
	t.Helper()
	var ready testrig.Response
	testrig.Until(t, "/readyz names "+strings.Join(names, ", "), func() bool {
		ready = site.Anonymous().Fetch(http.MethodGet, "/readyz", nil)
		return ready.Get("down").Exists() && slices.Equal(testrig.Strings(ready.Get("down")), names)
	})
	assert.Equal(t, len(names) == 0, ready.Status == http.StatusOK)
}

func TestWithoutSolrOnlySearchFails(t *testing.T) {
	o := startOutage(t, "127.0.0.1:8993", "--solr-urls=http://ADDRESS/solr")
	o.valve.Shut()
	o.Restart(o.flag) // A process even starts without it.
	awaitDown(t, o.Endpoint, "solr")
	assert.Equal(t, http.StatusOK, o.Anonymous().Fetch(http.MethodGet, "/readyz?exclude=solr", nil).Status)
	stream := o.follower.Listen(o.follower.LiveCursor(), "item { post { id } }")

	post := o.author.Post("meanwhile")

	assert.Equal(t, post, stream.Next().Get("item.post.id").Str)
	assert.Equal(t, []string{post}, o.follower.FeedPosts(20))
	assert.Equal(t, "UNAVAILABLE", o.follower.Refused(`{ searchPosts(query: "meanwhile") { edges { cursor } } }`))
	o.valve.Open()
	awaitDown(t, o.Endpoint)
	testrig.Until(t, "the post is indexed", func() bool { return len(searchAll(o.follower, "meanwhile")) == 1 })
}

func TestWithoutActiveMQPostsAreDeliveredLater(t *testing.T) {
	o := startOutage(t, "127.0.0.1:61713", "--activemq-addresses=ADDRESS")
	stream := o.follower.Listen(o.follower.LiveCursor(), "item { post { id } }")
	o.valve.Shut()
	awaitDown(t, o.Endpoint, "activemq")

	post := o.author.Post("meanwhile")

	assert.Equal(t, []string{post}, o.author.FeedPosts(20))
	assert.Empty(t, o.follower.FeedPosts(20))
	o.valve.Open()
	assert.Equal(t, post, stream.Next().Get("item.post.id").Str)
	assert.Equal(t, []string{post}, o.follower.FeedPosts(20))
	awaitDown(t, o.Endpoint)
}

func TestWithoutRedisReadsGoOnAndStreamsCatchUp(t *testing.T) {
	o := startOutage(t, "127.0.0.1:6479", "--redis-addresses=ADDRESS")
	doomed, leaver := o.author.Post("cached"), o.SignIn("follower", testrig.Password)
	o.Settle()
	require.Equal(t, []string{doomed}, leaver.FeedPosts(20))
	stream := o.follower.Listen(o.follower.LiveCursor(), "kind")
	o.valve.Shut()
	awaitDown(t, o.Endpoint, "redis")

	post := o.author.Post("meanwhile")
	o.author.Delete(doomed)
	leaver.Do(`mutation { signOut { sessionId } }`)

	assert.Equal(t, []string{post}, o.follower.FeedPosts(20))
	o.valve.Open()
	awaitDown(t, o.Endpoint)
	assert.ElementsMatch(t, []string{"ADDED", "REMOVED"}, []string{stream.Next().Get("kind").Str, stream.Next().Get("kind").Str})
	assert.Equal(t, []string{post}, o.follower.FeedPosts(20))
	assert.Equal(t, "UNAUTHENTICATED", leaver.Refused(`{ me { id } }`))
}

func TestWithoutNeo4jNothingIsShownThatABlockMightHide(t *testing.T) {
	o := startOutage(t, "127.0.0.1:7787", "--neo4j-uris=bolt://ADDRESS")
	post := vars{"id": o.author.Post("public")}
	const read = `query($id: ID!) { post(id: $id) { text } }`
	o.valve.Shut()
	awaitDown(t, o.Endpoint, "neo4j")

	assert.Equal(t, "UNAVAILABLE", o.follower.Refused(read, post))
	assert.Equal(t, "public", o.Anonymous().Do(read, post).Get("post.text").Str)
	o.valve.Open()
	awaitDown(t, o.Endpoint)
	assert.Equal(t, "public", o.follower.Do(read, post).Get("post.text").Str)
}

func TestWithoutS3OnlyFilesFail(t *testing.T) {
	o := startOutage(t, "127.0.0.1:8433", "--s3-endpoint=http://ADDRESS")
	o.valve.Shut()
	awaitDown(t, o.Endpoint, "s3")

	assert.Equal(t, http.StatusServiceUnavailable, o.author.Fetch(http.MethodPost, "/media", testrig.Photo(t, 32, 32)).Status)
	post := o.author.Post("meanwhile")
	assert.Equal(t, []string{post}, o.follower.FeedPosts(20))
}

func TestWithoutMongoDBWritesAreRefusedAndStreamsWait(t *testing.T) {
	server := "127.0.0.1:27117"
	if mongotest.Sharded() {
		server = mongotest.RouterAddress
	}
	o := startOutage(t, server, "--mongo-uri=mongodb://ADDRESS/?directConnection=true")
	stream := o.follower.Listen(o.follower.LiveCursor(), "item { post { id } }")
	o.valve.Shut()
	awaitDown(t, o.Endpoint, "mongo")

	assert.Equal(t, "UNAVAILABLE", o.author.Refused(testrig.CreatePost, vars{"input": vars{"text": "refused"}}))
	o.valve.Open()
	awaitDown(t, o.Endpoint)
	post := o.author.Post("afterwards")
	assert.Equal(t, []string{post}, o.author.FeedPosts(20))
	assert.Equal(t, post, stream.Next().Get("item.post.id").Str)
}

func TestStoresAreChosenOneAtATime(t *testing.T) {
	t.Parallel()
	stacktest.Require(t)
	site := testrig.Start(t, "--stores-users=sqlite", "--stores-queue=sqlite", "--stores-blobs=files", "--stores-cache=memory")
	author, follower := site.SignUp("author"), site.SignUp("follower")
	follower.Follow(author)
	stream := follower.Subscribe(photoEvents(follower.LiveCursor()))

	post := author.Post("mixed", vars{"mediaIds": []string{author.Upload(testrig.Photo(t, 32, 32))}})

	assertPhotoEvent(t, arrival(stream.Next), follower, post, "image/jpeg", 32)
	assert.FileExists(t, filepath.Join(site.Flags[1], "users.db"))
	assert.NoFileExists(t, filepath.Join(site.Flags[1], "feed.db"))
}
