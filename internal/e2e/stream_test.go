package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"tidings/internal/testrig"
)

const (
	feedEvent = `cursor kind itemId item { id post { id } repostedBy { handle } }`
	// closeForbidden is a close code after which graphql-ws clients connect again.
	closeForbidden = 4403
)

// told sums an event up as its kind, its post and its reposter.
func told(event gjson.Result) string {
	return strings.TrimSpace(event.Get("kind").Str + " " + event.Get("item.post.id").Str + " " + event.Get("item.repostedBy.handle").Str)
}

// replayed returns the kind and post of all the events after a cursor. A post of the reader's marks their end.
func replayed(t *testing.T, site *testrig.Site, reader *testrig.Client, after string) []string {
	t.Helper()
	site.Settle()
	end := "ADDED " + reader.Post("the end")
	stream := reader.Listen(after, "kind item { post { id } }")
	defer stream.Drop()
	var events []string
	for event := told(stream.Next()); event != end; event = told(stream.Next()) {
		require.NotEqual(t, "GAP", event)
		events = append(events, event)
	}
	return events
}

func TestAStreamFollowsAnItemThroughItsLife(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, reposter, reader := site.SignUp("author"), site.SignUp("reposter"), site.SignUp("reader")
	reader.Follow(reposter)
	post := author.Post("by a stranger")
	site.Settle()
	stream := reader.Listen(reader.LiveCursor(), feedEvent)

	reposter.Repost(post)
	added := stream.Next()
	assert.Equal(t, "ADDED "+post+" reposter", told(added))
	item := added.Get("itemId").Str
	assert.Equal(t, item, reader.Feed(20, "id")[0].Get("id").Str)
	assert.NotEqual(t, post, item)

	reposter.Do(testrig.ToPost("undoRepost", post))
	assert.JSONEq(t, `["REMOVED", "`+item+`", null]`, stream.Next().Get("[kind,itemId,item]").Raw)

	t.Log("an account that is followed while the stream is open")
	reader.Follow(author)
	assert.Equal(t, "UPDATED "+post, told(stream.Next()))
	post = author.Post("by a followee")
	added = stream.Next()
	assert.Equal(t, "ADDED "+post, told(added))

	reposter.Repost(post)
	assert.Equal(t, "ADDED "+post+" reposter", told(stream.Next()))
	reposter.Do(testrig.ToPost("undoRepost", post))
	assert.Equal(t, "UPDATED "+post, told(stream.Next()))
	author.Delete(post)
	assert.JSONEq(t, `["REMOVED", `+added.Get("itemId").Raw+`, null]`, stream.Next().Get("[kind,itemId,item]").Raw)

	t.Log("and unfollowed")
	reader.Do(testrig.ToAccount("unfollow", author.ID))
	assert.JSONEq(t, `["REMOVED", "`+item+`"]`, stream.Next().Get("[kind,itemId]").Raw)
	assert.JSONEq(t, `["REMOVED", `+added.Get("itemId").Raw+`]`, stream.Next().Get("[kind,itemId]").Raw, "the stream might not have heard of the delete")
	author.Post("by a stranger again")
	site.Settle()
	post = reposter.Post("by a followee")
	assert.Equal(t, "ADDED "+post, told(stream.Next()))
}

func TestAStreamResumesAfterADropAndARestart(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t, "--feed-push-limit=1")
	pushed, pulled, reader := site.SignUp("pushed"), site.SignUp("pulled"), site.SignUp("reader")
	reader.Follow(pushed, pulled)
	pushed.Follow(pulled)
	site.Settle()
	stream := reader.Listen(reader.LiveCursor(), feedEvent)
	pushed.Post("seen live")
	cursor := stream.Next().Get("cursor").Str
	stream.Drop()

	missed := []string{"ADDED " + pushed.Post("missed"), "ADDED " + pulled.Post("missed")}
	site.Settle()
	site.Restart("--feed-push-limit=1")
	missed = append(missed, "ADDED "+pulled.Post("missed"))

	assert.ElementsMatch(t, missed, replayed(t, site, reader, cursor))
}

func TestACursorThatCannotBeReplayedGetsAGap(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t, "--feed-replay-events=2", "--auth-token-lifetime=1000h")
	reader := site.SignUp("reader")
	cursor := reader.LiveCursor()
	postSeveral(reader, 3)
	site.Settle()

	stream := reader.Listen(cursor, feedEvent)
	gap := stream.Next()
	assert.JSONEq(t, `["GAP", null, null]`, gap.Get("[kind,itemId,item]").Raw)
	post := reader.Post("after the gap")
	assert.Equal(t, "ADDED "+post, told(stream.Next()))
	stream.Drop()

	site.Settle()
	site.Advance(25 * time.Hour)
	site.Restart()
	testrig.Until(t, "yesterday's cursor gets a gap", func() bool {
		stream := reader.Listen(gap.Get("cursor").Str, feedEvent)
		defer stream.Drop()
		return told(stream.Next()) == "GAP"
	})
}

func TestAnExpiredTokenClosesAStreamThatCanBeResumed(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t, "--auth-token-lifetime=1h")
	reader := site.SignUp("reader")
	cursor := reader.LiveCursor()
	reader = refreshed(site, reader)
	site.Advance(time.Hour - 6*time.Second)

	assert.Equal(t, closeForbidden, reader.Listen(cursor, feedEvent).Closed())

	reader = refreshed(site, reader)
	missed := reader.Post("while the socket was closed")
	assert.Equal(t, []string{"ADDED " + missed}, replayed(t, site, reader, cursor))
}

func TestSetDeviceChangesAnOpenStream(t *testing.T) {
	t.Parallel()
	reader := testrig.Start(t).SignUp("reader")
	stream := reader.Listen(reader.LiveCursor(), `kind item { post { media { best { mimeType } } } }`)
	nextPhoto := func() string {
		reader.Post("", vars{"mediaIds": []string{reader.Upload(testrig.Photo(t, 16, 16))}})
		for {
			if event := stream.Next(); event.Get("kind").Str == "ADDED" {
				return event.Get("item.post.media.0.best.mimeType").Str
			}
		}
	}

	assert.Equal(t, "image/jpeg", nextPhoto())
	reader.Do(setDevice, vars{"input": vars{"formats": []string{"WEBP"}}})
	assert.Equal(t, "image/webp", nextPhoto())
}
