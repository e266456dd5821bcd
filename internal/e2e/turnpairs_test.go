package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"tidings/internal/testrig"
)

// shuttingOut are acts that each take something off the screen of a stage, by who does them.
var shuttingOut = []string{
	`reader unfollow(userId: "$ada")`, `reader unfollow(userId: "$bob")`, `reader unfollowTag(tag: "$tag")`,
	`reader mute(userId: "$ada")`, `reader mute(userId: "$ada", repostsOnly: true)`, `reader mute(userId: "$eve")`, `reader muteWord(word: "spoiler")`,
	`reader block(userId: "$ada")`, `reader block(userId: "$eve")`, `eve block(userId: "$reader")`,
	`eve editPost(input: {id: "$tagged", text: "a spoiler"})`, `eve deletePost(id: "$tagged")`, `eve deletePost(id: "$reposted")`, `ada undoRepost(postId: "$reposted")`,
}

// stage is a home feed with an item of each kind. The reader follows ada, bob and a hashtag, but not eve.
type stage struct {
	cast  map[string]*testrig.Client
	names *strings.Replacer
}

func newStage(site *testrig.Site, n int) stage {
	cast, tag := map[string]*testrig.Client{}, fmt.Sprint("tide", n)
	names := []string{"$tag\"", tag + `"`}
	for _, name := range []string{"reader", "ada", "bob", "eve"} {
		cast[name] = site.SignUp(fmt.Sprint(name, n))
		names = append(names, "$"+name, cast[name].ID)
	}
	reader, ada, bob, eve := cast["reader"], cast["ada"], cast["bob"], cast["eve"]
	reader.Follow(ada, bob)
	act(reader, "followTag(tag: %q)", tag)
	tagged, reposted := eve.Post("a spoiler #"+tag), eve.Post("another spoiler")
	ada.Repost(reposted)
	bob.Post("an answer", vars{"replyToId": ada.Post("a question")})
	ada.Post("a quote of a spoiler", vars{"quoteId": reposted})
	site.Settle()
	return stage{cast, strings.NewReplacer(append(names, "$tagged", tagged, "$reposted", reposted)...)}
}

// play makes the act, which an earlier one may have left nothing to do.
func (s stage) play(t *testing.T, line string) {
	by, mutation, _ := strings.Cut(line, " ")
	code := s.cast[by].Try("mutation { " + s.names.Replace(mutation) + " { __typename } }").Get("errors.0.extensions.code").Str
	assert.Contains(t, []string{"", "NOT_FOUND"}, code, line)
}

// In the late mode, the stream takes the turns while the withdrawals are still unlogged.
func TestAnyTwoActsLeaveAScreenRightOrGiveAGap(t *testing.T) {
	t.Parallel()
	for _, late := range []bool{false, true} {
		t.Run(fmt.Sprint("late=", late), func(t *testing.T) {
			t.Parallel()
			site, stages := testrig.Start(t), 0
			herald := site.SignUp("herald")
			news := herald.Post("the turns are in")
			for i, first := range shuttingOut {
				for _, second := range shuttingOut[:i] {
					stages++
					s, release := newStage(site, stages), func() int { return 0 }
					reader := s.cast["reader"]
					cursor, screen := reader.LiveCursor(), testrig.NewScreen(reader.Feed(100, testrig.ScreenItem))
					if late {
						release = site.Hold("feed.fanout")
					}
					s.play(t, first)
					s.play(t, second)
					site.Settle()
					reader.Follow(herald)
					stream := reader.Listen(cursor, "kind itemId item { "+testrig.ScreenItem+" }")
					whole := applyUpTo(stream, screen, news)
					release()
					site.Settle()
					if whole && applyUpTo(stream, screen, reader.Post("the end")) {
						assert.Equal(t, testrig.NewScreen(reader.Feed(100, testrig.ScreenItem)).Lines(), screen.Lines(), "%s, %s", first, second)
					} else {
						assert.Regexp(t, "unfollow|block", first+second, "only the loss of a source or a block can give a GAP")
					}
					stream.Drop()
				}
			}
		})
	}
}

// applyUpTo reports false if a GAP comes before the post.
func applyUpTo(stream *testrig.Stream, screen testrig.Screen, post string) bool {
	for {
		event := stream.Next()
		if event.Get("kind").Str == "GAP" {
			return false
		}
		if screen.Apply(event); event.Get("item.post.id").Str == post {
			return true
		}
	}
}
