package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"tidings/internal/testrig"
)

func TestALateTurnBringsWhatAStreamPassedOverMeanwhile(t *testing.T) {
	t.Parallel()
	for turn, before := range map[string][]string{"follow": nil, "unmute": {"follow", "mute"}, "unblock": {"block"}} {
		t.Run(turn, func(t *testing.T) {
			t.Parallel()
			site := testrig.Start(t)
			author, reader := site.SignUp("author"), site.SignUp("reader")
			for _, verb := range before {
				reader.Do(testrig.ToAccount(verb, author.ID))
			}
			text := "before the turn is logged"
			if turn == "unblock" { // That brings back no follow.
				act(reader, `followTag(tag: "tide")`)
				text += " #tide"
			}
			site.Settle()
			release := site.Hold("feed.streams")
			reader.Do(testrig.ToAccount(turn, author.ID))
			passedOver := author.Post(text)
			site.Settle()
			stream := reader.Listen(reader.LiveCursor(), "item { post { id } }")

			site.Advance(5 * time.Second)
			release()
			site.Settle()
			reader.Post("after")

			assert.Equal(t, passedOver, stream.Next().Get("item.post.id").Str)
		})
	}
}

func TestALateFollowThatHasEndedNamesNothingSince(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, reader := site.SignUp("author"), site.SignUp("reader")
	site.Settle()
	w, release := watch(reader, "homeFeed", ""), site.Hold("feed.streams")
	reader.Follow(author)
	site.Settle()
	site.Hold("") // Only the follow is late.
	act(author, "block(userId: %q)", reader.ID)
	site.Settle()
	site.Advance(time.Second)
	author.Post("not for the reader", vars{"visibility": "FOLLOWERS"})
	site.Settle()

	site.Advance(5 * time.Second)
	release()
	site.Settle()

	assert.Equal(t, "GAP", w.stream.Next().Get("kind").Str)
	w.agrees(t, reader.Post("the end"), "the block")
	assert.Len(t, w.named, 1)
}

func TestWhatASlowTurnHasLetThroughGivesAGap(t *testing.T) {
	t.Parallel()
	for _, turn := range []string{"unfollow", "mute", "block", "muteWord"} {
		for _, what := range []string{"post", "repost", "deleted post"} {
			if what == "deleted post" && strings.HasPrefix(turn, "mute") {
				continue // The stream still reads the account, and so hears of that.
			}
			t.Run(turn+" and a "+what, func(t *testing.T) {
				t.Parallel()
				site := testrig.Start(t)
				author, reader := site.SignUp("author"), site.SignUp("reader")
				older := site.SignUp("stranger").Post("a spoiler")
				reader.Follow(author)
				site.Settle()
				w, began := watch(reader, "homeFeed", ""), time.Now()
				site.Advance(time.Second)
				if what == "repost" {
					act(author, "repost(postId: %q)", older)
				} else {
					author.Post("another spoiler")
				}
				shown := w.stream.Next().Get("item.post.id").Str

				site.Backdate("feed.streams", began, func() {
					if turn == "muteWord" {
						act(reader, `muteWord(word: "spoiler")`)
					} else {
						reader.Do(testrig.ToAccount(turn, author.ID))
					}
					if what == "deleted post" {
						author.Delete(shown)
					}
				})

				assert.Equal(t, "GAP", w.stream.Next().Get("kind").Str)
			})
		}
	}
}
