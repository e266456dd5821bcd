package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/testrig"
)

const richFeed = `query($first: Int) { homeFeed(first: $first) { edges { node {
	repostedBy { handle }
	post {
		text likeCount viewerLiked
		author { handle followerCount viewerFollows avatar { best { url } }
			followers(first: 2) { edges { node { handle followingCount } } }
			posts(first: 2) { edges { node { likeCount } } } }
		media { best { url } }
		mentions { handle }
		quote { text author { handle } }
		replies(first: 2) { edges { node { text replyTo { id } } } }
		likedBy(first: 2) { edges { node { handle } } }
	}
} } } }`

func TestStoreCallsDoNotGrowWithThePage(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	reader, outsider := site.SignUp("reader"), site.SignUp("outsider")
	photo := testrig.Photo(t, 32, 32)
	// The top 20 posts have 2 of the 10 authors, so every kind of key grows with the page.
	for a := range 10 {
		author := site.SignUp(fmt.Sprint("author", a))
		author.Do(`mutation($id: ID) { updateProfile(input: {avatarId: $id}) { user { id } } }`, vars{"id": author.Upload(photo)})
		reader.Follow(author)
		quoted := outsider.Post("to be quoted")
		author.Repost(quoted)
		author.Post("a photo", vars{"mediaIds": []string{author.Upload(photo)}})
		for range 9 {
			post := author.Post("for @outsider", vars{"quoteId": quoted})
			outsider.Do(testrig.ToPost("like", post))
			outsider.Post("a reply", vars{"replyToId": post})
		}
	}
	site.Settle()

	calls := func(first int) int {
		return site.StoreCalls(reader, func() {
			require.Len(t, reader.Do(richFeed, vars{"first": first}).Get("homeFeed.edges").Array(), first)
		})
	}
	// A first read of each page builds the timeline, and fills the cache if there is one.
	compare := func() int {
		calls(20)
		calls(100)
		short := calls(20)
		assert.Positive(t, short)
		assert.Equal(t, short, calls(100))
		return short
	}

	site.RestartUncached()
	awaitDown(t, site.Endpoint)
	uncached := compare()
	// A fresh cache, so that nothing from the set-up expires between two reads.
	site.Restart()
	awaitDown(t, site.Endpoint)
	testrig.Until(t, "the cache is in use", func() bool { return calls(20) < uncached })
	cached := compare()

	t.Logf("store calls for either page: %d, or %d with nothing cached", cached, uncached)
}
