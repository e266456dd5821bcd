package e2e

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"tidings/internal/testrig"
)

func TestALateFollowBringsWhatAStreamPassedOverMeanwhile(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, reader := site.SignUp("author"), site.SignUp("reader")
	site.Settle()
	release := site.Hold("feed.streams")
	reader.Follow(author)
	passedOver := author.Post("before the follow is logged")
	site.Settle()
	stream := reader.Listen(reader.LiveCursor(), "item { post { id } }")

	site.Advance(5 * time.Second)
	release()
	site.Settle()
	author.Post("after")

	assert.Equal(t, passedOver, stream.Next().Get("item.post.id").Str)
}

func TestALateFollowThatHasEndedNamesNothingSince(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, reader := site.SignUp("author"), site.SignUp("reader")
	site.Settle()
	w, release := watch(reader, "homeFeed", ""), site.Hold("feed.streams")
	reader.Follow(author)
	act(author, "block(userId: %q)", reader.ID)
	site.Advance(time.Second)
	author.Post("not for the reader", vars{"visibility": "FOLLOWERS"})
	site.Settle()

	site.Advance(5 * time.Second)
	release()
	site.Settle()

	w.agrees(t, reader.Post("the end"), "the block")
	assert.Len(t, w.named, 1)
}
