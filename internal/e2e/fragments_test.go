package e2e

import (
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/stacktest"
	"tidings/internal/testrig"
)

// everyReadyField selects all that is written directly or from fragments, and some fields that are neither.
const everyReadyField = `query($unit: OffsetUnit!) { homeFeed(first: 20) { edges { __typename cursor node { id sortKey repostedBy { id handle }
	post {
		__typename id words: text contentWarning language createdAt editedAt visibility takenDown hashtags whoCanReply
		likeCount repostCount replyCount viewerLiked viewerReposted
		viewerBookmarked entities(unit: $unit) { start } quote { text } poll { viewerChoices }
		author { id handle displayName bio createdAt private avatar { id best { url } }
			followerCount followingCount viewerFollows followsViewer viewerRequested viewerBlocks viewerMutes }
		media { id kind status progress failure width height durationSeconds altText blurHash dominantColor autoplay srcset
			best { url mimeType width height byteSize moves } poster { url } renditions { url } }
	}
} } } }`

func TestFragmentsGiveEachViewerWhatTheResolversDo(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t, "--admin-listen=127.0.0.1:0")
	ada, bob, eve := site.SignUp("ada"), site.SignUp("bob"), site.SignUp("eve")
	bob.Follow(ada, eve)
	eve.Follow(ada)
	ada.Follow(bob)
	photo := testrig.Photo(t, 800, 100)
	shown := ada.Upload(photo)
	open := ada.Post("\"quoted\" <b> \\ \u2028 🌊 #tide @bob", vars{"mediaIds": []string{shown}, "contentWarning": "wet", "language": "en"})
	ada.Post("for followers", vars{"visibility": "FOLLOWERS", "mediaIds": []string{ada.Upload(photo)}})
	bob.Post("a poll", vars{"quoteId": open, "poll": vars{"options": []string{"yes", "no"}}})
	viewers := []*testrig.Client{ada, bob, eve, bob.With("Sec-CH-Viewport-Width", "200", "Tidings-Formats", "webp"), eve.With("Save-Data", "on")}
	read := func() (answers []string) {
		site.Settle()
		for _, viewer := range viewers {
			answers = append(answers, viewer.Do(everyReadyField, vars{"unit": "UTF8"}).Raw)
		}
		return answers
	}

	// Each write follows a read that has made fragments of what it changes.
	for _, write := range []func(){
		func() { bob.Do(testrig.ToPost("like", open)) },
		func() { eve.Repost(open) },
		func() { eve.Do(testrig.ToPost("bookmark", open)) },
		func() { bob.Post("a reply", vars{"replyToId": open}) },
		func() {
			ada.Do(`mutation($id: ID!) { editPost(input: {id: $id, text: "edited #ebb"}) { post { id } } }`, vars{"id": open})
		},
		func() {
			ada.Do(`mutation($id: ID!) { updateMedia(input: {id: $id, altText: "a wave"}) { media { id } } }`, vars{"id": shown})
		},
		func() {
			bob.Do(`mutation($id: ID) { updateProfile(input: {displayName: "Bob", avatarId: $id}) { user { id } } }`, vars{"id": bob.Upload(photo)})
		},
		func() { ada.Do(`mutation { setDevice(input: {viewportWidth: 100}) { __typename } }`) },
		func() { eve.Follow(bob) },
	} {
		read()
		write()
	}
	fromFragments := read()
	lookups := site.Scrape()
	assert.Positive(t, lookups.Sum("tidings_cache_lookups_total", "kind=fragment", "result=local"))
	assert.Zero(t, lookups.Sum("tidings_cache_lookups_total", "kind=ready", "result=miss"), "nothing was left to gqlgen after an error")
	site.RestartUncached()
	awaitDown(t, site.Endpoint)

	assert.Equal(t, read(), fromFragments)
	assert.Contains(t, fromFragments[1], "viewer="+bob.ID)
	assert.NotContains(t, fromFragments[2], "viewer="+bob.ID)
}

func TestAFillThatRacesAnEditNeverOutlivesIt(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	ada, bob := site.SignUp("ada"), site.SignUp("bob")
	bob.Follow(ada)
	post := ada.Post("0")
	site.Settle()

	// Each reader makes its own selection, and so its own fragments.
	var acknowledged atomic.Int64
	var readers sync.WaitGroup
	defer readers.Wait()
	defer acknowledged.Store(-1)
	for n := range 3 {
		query := fmt.Sprintf(`{ homeFeed { edges { node { post { text key%d: id author { bio key%[1]d: id } } } } } }`, n)
		readers.Go(func() {
			for least := int64(0); least >= 0; least = acknowledged.Load() {
				response, err := bob.Call(query)
				found := response.Get("data.homeFeed.edges.0.node.post")
				if !assert.NoError(t, err) || !assert.GreaterOrEqual(t, min(found.Get("text").Int(), found.Get("author.bio").Int()), least, found.Raw) {
					return
				}
			}
		})
	}
	for edit := range 25 {
		ada.Do(`mutation($id: ID!, $text: String) { editPost(input: {id: $id, text: $text}) { post { id } } updateProfile(input: {bio: $text}) { user { id } } }`,
			vars{"id": post, "text": strconv.Itoa(edit + 1)})
		acknowledged.Add(1)
	}
}

func TestAWarmFeedAsksNoStoreButRedis(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t, "--feed-push-limit=1")
	reader, star, friend := site.SignUp("reader"), site.SignUp("star"), site.SignUp("friend")
	reader.Follow(star, friend)
	friend.Follow(star)
	reader.Do(`mutation { followTag(tag: "tide") { __typename } }`)
	star.Do(`mutation($id: ID) { updateProfile(input: {avatarId: $id}) { user { id } } }`, vars{"id": star.Upload(testrig.Photo(t, 32, 32))})
	pulled := star.Post("pulled", vars{"mediaIds": []string{star.Upload(testrig.Photo(t, 32, 32))}})
	friend.Post("pushed #tide")
	friend.Repost(pulled)
	reader.Do(testrig.ToPost("like", pulled))
	site.Settle()
	const query = `{ homeFeed { liveCursor edges { node { repostedBy { handle } post { text likeCount viewerLiked
		author { handle followerCount viewerFollows avatar { best { url } } } media { best { url } } } } } } }`

	allowed := 0
	if stacktest.Enabled() {
		allowed = 2 // Both are Redis's: catching up with purges, and the timeline.
	}
	calls := func() int {
		return site.StoreCalls(reader, func() { require.Len(t, reader.Do(query).Get("homeFeed.edges").Array(), 2) })
	}
	assert.Greater(t, calls(), allowed)
	testrig.Until(t, "the feed is warm", func() bool { return calls() == allowed })
}
