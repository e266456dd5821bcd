package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"tidings/internal/id"
	"tidings/internal/testrig"
)

func TestWhatIsWithdrawnJustBeforeATurnLeavesTheScreen(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		turn     string
		ofAuthor bool
	}{
		"an unfollow":           {turn: "unfollow"},
		"a mute":                {turn: "mute"},
		"a block":               {turn: "block"},
		"a block of the author": {turn: "block", ofAuthor: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := testrig.Start(t, "--feed-replay-age=1m")
			reader, followee, author := site.SignUp("reader"), site.SignUp("followee"), site.SignUp("author")
			reader.Follow(followee)
			doomed, secret := followee.Post("doomed", vars{"visibility": "FOLLOWERS"}), followee.Post("for nobody", vars{"visibility": "MENTIONED"})
			unreposted, deleted, kept := author.Post("unreposted"), author.Post("deleted"), author.Post("kept")
			for _, post := range []string{unreposted, deleted, kept} {
				followee.Repost(post)
			}
			site.Settle()
			site.Advance(2 * time.Minute) // The log forgets how they came.
			site.Sweep()
			w := watch(reader, "homeFeed", "")

			release := site.Hold("feed.fanout")
			followee.Delete(doomed)
			followee.Delete(secret)
			act(followee, "undoRepost(postId: %q)", unreposted)
			author.Delete(deleted)
			subject := followee
			if c.ofAuthor {
				subject = author
			}
			act(reader, c.turn+"(userId: %q)", subject.ID)
			site.Settle()
			first := w.stream.Next() // The stream has taken the turn, with the withdrawals still unlogged.
			if c.turn == "block" {
				assert.Equal(t, "GAP", first.Get("kind").Str, "what is withdrawn behind a block cannot be named")
				return
			}
			w.screen.Apply(first)
			w.named[first.Get("itemId").Str] = true
			release()
			site.Settle()

			w.agrees(t, reader.Post("the end"), name)
			assert.NotContains(t, w.named, string(id.Of(id.FeedItem, id.ID(secret).Key())))
		})
	}
}

func TestTwoTurnsAtOnceLeaveNothingOnTheScreen(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	reader, ada, bob, eve := site.SignUp("reader"), site.SignUp("ada"), site.SignUp("bob"), site.SignUp("eve")
	reader.Follow(ada, bob)
	bob.Post("an answer", vars{"replyToId": ada.Post("a question")})
	ada.Repost(eve.Post("reposted"))
	site.Settle()
	together := func(turns ...string) {
		release := site.Hold("feed.streams")
		for _, turn := range turns {
			act(reader, "%s", turn)
		}
		site.Settle()
		release()
		site.Settle()
	}
	to := func(verb string, subject *testrig.Client) string {
		return fmt.Sprintf("%s(userId: %q)", verb, subject.ID)
	}

	w := watch(reader, "homeFeed", "")
	together(to("unfollow", ada), to("unfollow", bob), to("mute", eve))
	w.agrees(t, reader.Post("the end"), "dropping both sides of a conversation, and of a repost")

	reader.Follow(ada)
	site.Settle()
	w = watch(reader, "homeFeed", "")
	together(to("unfollow", ada), to("block", eve))
	assert.Equal(t, "GAP", w.stream.Next().Get("kind").Str, "a post behind a block cannot be named")
}

func TestAHashtagThatIsEditedOutAsItIsUnfollowedLeavesTheScreen(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	reader, author := site.SignUp("reader"), site.SignUp("author")
	act(reader, `followTag(tag: "tide")`)
	edited := author.Post("low #tide")
	author.Post("high #tide")
	site.Settle()
	w := watch(reader, "homeFeed", "")

	release := site.Hold("feed.fanout")
	act(author, `editPost(input: {id: %q, text: "low"})`, edited)
	act(reader, `unfollowTag(tag: "tide")`)
	site.Settle()
	w.screen.Apply(w.stream.Next())
	release()

	w.agrees(t, reader.Post("the end"), "the unfollow")
}

func TestATurnTellsNothingOfWithdrawalsThatTheReaderCouldNotSee(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	reader, hermit, stranger := site.SignUp("reader"), site.SignUp("hermit"), site.SignUp("stranger")
	act(hermit, "updateProfile(input: {private: true})")
	public := site.SignUp("author").Post("for all")
	hermit.Repost(public)
	act(hermit, "undoRepost(postId: %q)", public)
	stranger.Delete(stranger.Post("for nobody", vars{"visibility": "MENTIONED"}))
	site.Settle()
	w := watch(reader, "homeFeed", "")

	act(reader, "mute(userId: %q)", hermit.ID)
	act(reader, "block(userId: %q)", stranger.ID)
	site.Settle()

	w.agrees(t, reader.Post("the end"), "the turns")
	assert.Len(t, w.named, 1)
}
