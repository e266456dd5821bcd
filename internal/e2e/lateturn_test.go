package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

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

// A crossing is a reader who follows Ada and Bob, and not Eve.
type crossing struct {
	reader, ada, bob, eve *testrig.Client
	adas, eves            string // Earlier posts.
}

func (c crossing) turn(verb string, subject *testrig.Client) {
	c.reader.Do(testrig.ToAccount(verb, subject.ID))
}

func TestWhatASlowTurnHasLetThroughDoesNotStayOnTheScreen(t *testing.T) {
	t.Parallel()
	type ending int
	const (
		gapFirst     ending = iota
		gapBeforeEnd        // Of two turns, the first may remove an older post before the second says GAP.
		gapOrRemoved        // A mute that a slow machine handles late gives REMOVED, and no GAP.
	)
	type race struct {
		arrive func(crossing) (post string)
		turn   func(c crossing, post string)
		want   ending
	}
	posting, reposting := func(c crossing) string { return c.ada.Post("another spoiler") }, func(c crossing) string { return c.ada.Repost(c.eves) }
	mutingAWord := func(c crossing, _ string) { act(c.reader, `muteWord(word: "spoiler")`) }
	races := map[string]race{
		"a muted word in a post":   {posting, mutingAWord, gapOrRemoved},
		"a muted word in a repost": {reposting, mutingAWord, gapOrRemoved},
		"a quote of someone blocked": {
			func(c crossing) string { return c.bob.Post("look", vars{"quoteId": c.eves}) },
			func(c crossing, _ string) { c.turn("block", c.eve) },
			gapBeforeEnd,
		},
		"an answer, and two unfollows": {
			func(c crossing) string { return c.bob.Post("an answer", vars{"replyToId": c.adas}) },
			func(c crossing, _ string) { c.turn("unfollow", c.ada); c.turn("unfollow", c.bob) },
			gapBeforeEnd,
		},
	}
	for verb, want := range map[string]struct{ first, later ending }{
		"unfollow": {gapFirst, gapBeforeEnd}, "block": {gapFirst, gapBeforeEnd}, "mute": {gapOrRemoved, gapOrRemoved},
	} {
		turn := func(c crossing, _ string) { c.turn(verb, c.ada) }
		races[verb+" and a post"], races[verb+" and a repost"] = race{posting, turn, want.first}, race{reposting, turn, want.first}
		races[verb+" and a repost of what stays"] = race{func(c crossing) string { return c.ada.Repost(c.bob.Post("news")) }, turn, want.later}
		races[verb+" and a deleted post"] = race{posting, func(c crossing, post string) { c.turn(verb, c.ada); c.ada.Delete(post) }, want.first}
		races[verb+" and an undone repost"] = race{
			func(c crossing) string { return c.ada.Repost(c.eve.Post("news")) },
			func(c crossing, post string) { c.turn(verb, c.ada); act(c.ada, "undoRepost(postId: %q)", post) },
			want.later,
		}
	}
	for name, race := range races {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := testrig.Start(t)
			c := crossing{reader: site.SignUp("reader"), ada: site.SignUp("ada"), bob: site.SignUp("bob"), eve: site.SignUp("eve")}
			c.reader.Follow(c.ada, c.bob)
			c.adas, c.eves = c.ada.Post("a question"), c.eve.Post("a spoiler")
			site.Settle()
			const item = "id sortKey repostedBy { id } post { id quote { id } }"
			stream, screen := c.reader.Listen(c.reader.LiveCursor(), "kind itemId item { "+item+" }"), testrig.NewScreen(c.reader.Feed(100, item))
			began := time.Now()
			site.Advance(time.Second)
			post := race.arrive(c)
			site.Settle()
			require.True(t, applyUpTo(stream, screen, c.reader.Post("before")))
			require.Contains(t, fmt.Sprint(screen.Lines()), post)

			site.Backdate("feed.streams", began, func() { race.turn(c, post) })
			site.Settle()

			switch end := c.reader.Post("the end"); race.want {
			case gapOrRemoved:
				if applyUpTo(stream, screen, end) {
					assert.Equal(t, testrig.NewScreen(c.reader.Feed(100, item)).Lines(), screen.Lines())
				}
			case gapFirst:
				assert.Equal(t, "GAP", stream.Next().Get("kind").Str)
			case gapBeforeEnd:
				assert.False(t, applyUpTo(stream, screen, end), "no GAP came")
			}
		})
	}
}
