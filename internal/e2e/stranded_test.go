package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"tidings/internal/id"
	"tidings/internal/testrig"
)

func TestWhatIsWithdrawnJustBeforeAnUnfollowLeavesTheScreen(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	reader, author, other := site.SignUp("reader"), site.SignUp("author"), site.SignUp("other")
	reader.Follow(author)
	doomed, secret := author.Post("doomed", vars{"visibility": "FOLLOWERS"}), author.Post("for nobody", vars{"visibility": "MENTIONED"})
	reposted := other.Post("reposted")
	act(author, "repost(postId: %q)", reposted)
	site.Settle()
	w := watch(reader, "homeFeed", "")

	release := site.Hold("feed.fanout")
	author.Delete(doomed)
	author.Delete(secret)
	act(author, "undoRepost(postId: %q)", reposted)
	act(reader, "unfollow(userId: %q)", author.ID)
	site.Settle()
	first := w.stream.Next() // The stream has taken the turn, with the withdrawals still unlogged.
	w.screen.Apply(first)
	w.named[first.Get("itemId").Str] = true
	release()
	site.Settle()

	w.agrees(t, reader.Post("the end"), "the unfollow")
	assert.NotContains(t, w.named, string(id.Of(id.FeedItem, id.ID(secret).Key())))
}
