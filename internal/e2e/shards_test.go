package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"

	"tidings/internal/config"
	"tidings/internal/contract"
	"tidings/internal/control"
	"tidings/internal/mongodb/mongotest"
	"tidings/internal/stacktest"
	"tidings/internal/testrig"
)

func startSharded(t *testing.T) (*testrig.Site, *mongo.Database) {
	t.Parallel()
	if !mongotest.Sharded() {
		t.Skip("this needs a sharded MongoDB: run make test-shards")
	}
	site := testrig.Start(t)
	return site, mongotest.Database(t, contract.Must(config.Parse(site.Flags...))(t))
}

func TestCollectionsAreSpreadByTheShardKeysInTheManual(t *testing.T) {
	site, database := startSharded(t)
	manual := contract.Must(os.ReadFile(filepath.Join(stacktest.Root(), "docs/stores/mongodb.md")))(t)
	stated := map[string]string{}
	for _, row := range regexp.MustCompile("(?m)^\\| (`.+?`) \\|(?:[^|]*\\|){3} `(\\w+)` \\|$").FindAllStringSubmatch(string(manual), -1) {
		for name := range strings.SplitSeq(row[1], ", ") {
			stated[strings.Trim(name, "`")] = row[2]
		}
	}

	assert.Equal(t, stated, mongotest.ShardKeys(t, database))
	for name := range stated {
		var shards []bson.Raw
		stats := contract.Must(database.Collection(name).Aggregate(t.Context(), []bson.M{{"$collStats": bson.M{}}}))(t)
		assert.NoError(t, stats.All(t.Context(), &shards))
		assert.Len(t, shards, 2, name)
	}
	assert.Contains(t, site.Run(control.Task{Job: "shard"}), "Every collection")
}

// The manual gives the reason for each query that is expected here.
func TestHotPathsDoNotGoToEveryShard(t *testing.T) {
	site, database := startSharded(t)
	author, reader := site.SignUp("author"), site.SignUp("reader")
	site.Settle()
	site.RestartUncached()
	// These run on timers, or are how Settle looks at the outboxes.
	timed := regexp.MustCompile(`^(outbox: (\$or )?_id|deliveries: .*due.*|erasures: due)$`)
	broadcasts := func(act func()) []string {
		return slices.DeleteFunc(mongotest.Broadcasts(t, database, func() { act(); site.Settle() }), timed.MatchString)
	}
	site.Sweep() // By its end, so has the one that the start began.
	expect := func(path string, act func(), want ...string) {
		assert.ElementsMatch(t, want, broadcasts(act), path)
	}
	const devices, webhooks, likes = "endpoints: owner", "endpoints: _id channel", "lists: $expr active list member version"
	const reactions = "lists: member position version"
	var post string

	expect("sign-in", func() { reader = site.SignIn("reader", testrig.Password) })
	expect("token check", func() { reader.Do(`{ me { id } }`) })
	expect("follow", func() { reader.Follow(author) }, devices, likes)
	expect("post", func() { post = author.Post("hello #world", testrig.Vars{"idempotencyKey": "a-key-of-a-post"}) }, webhooks)
	expect("for you", func() { assert.NotEmpty(t, reader.FeedOf("forYouFeed(", 20, "post { text }")) }, reactions)
	expect("like", func() { reader.Do(testrig.ToPost("like", post)) }, devices)
	site.FlushTimelines()
	expect("home feed", func() {
		assert.Len(t, reader.Feed(20, `post { text likeCount viewerLiked viewerBookmarked reactions { count } author { handle followerCount } }`), 1)
	})
	expect("notifications", func() {
		assert.Len(t, author.Do(`{ notifications(first: 20) { edges { node { id actors { handle } } } } }`).Get("notifications.edges").Array(), 2)
	})
	expect("stream", func() {
		stream := reader.Listen(reader.LiveCursor(), "item { post { text } }")
		author.Post("live")
		assert.Contains(t, stream.Next().Raw, "live")
	}, webhooks)
}
