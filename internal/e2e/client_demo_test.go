package e2e

import (
	"bytes"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"tidings/internal/testrig"
	"tidings/internal/testrig/browser"
)

func TestTheDemoTakesOneTapAndKeepsPosting(t *testing.T) {
	t.Parallel()
	tab := browser.Start(t)
	complaints := tab.Complaints(true) // A picture may be deleted as it is fetched.
	site := testrig.Start(t, "--demo", "--demo-interval=200ms", "--media-ffmpeg=none")
	site.Hold("media.process") // Its pictures would only cost time.
	tab.Open(site.URL)
	tab.Click("Try the demo account")
	tab.Until(`document.querySelector("article.arrived .name").innerText.startsWith("Demo ")`)
	assert.Empty(t, complaints())

	t.Log("the browser refuses to parse text as HTML, and a breach is among the complaints")
	assert.Equal(t, "TypeError", tab.Evaluate(`(() => { try { document.body.innerHTML = "<b>"; return ""; } catch (error) { return error.name; } })()`))
	testrig.Until(t, "it is reported", func() bool { return len(complaints()) > 0 })
	tab.Open("about:blank")

	t.Log("a post that comes round again replaces its last copy")
	nobody, firstCopy := site.Anonymous(), map[string]string{}
	testrig.Until(t, "one has been replaced", func() bool {
		copies, replaced := map[string]int{}, false
		for _, post := range nobody.Do(`{ user(handle: "demo_guide") { posts { edges { node { id text } } } } }`).Get("user.posts.edges.#.node").Array() {
			text, postID := post.Get("text").Str, post.Get("id").Str
			if firstCopy[text] == "" {
				firstCopy[text] = postID
			}
			copies[text]++
			replaced = replaced || firstCopy[text] != postID
		}
		for _, count := range copies {
			replaced = replaced && count == 1
		}
		return replaced
	})
}

// demoRefusal is a log that notes when the demo has found that an account is not its own.
type demoRefusal struct{ atomic.Bool }

func (d *demoRefusal) Write(line []byte) (int, error) {
	d.CompareAndSwap(false, bytes.Contains(line, []byte("not the account that the demo made")))
	return len(line), nil
}

func TestTheDemoNeverPostsAsAMemberWhoHasOneOfItsHandles(t *testing.T) {
	t.Parallel()
	var refused demoRefusal
	site := testrig.Start(testrig.Logging(t, &refused))
	for _, handle := range []string{"demo", "demo_guide", "demo_hills", "demo_dusk", "demo_languages", "demo_stranger"} {
		site.SignUp(handle)
	}
	site.Restart("--demo", "--demo-interval=10ms")
	testrig.Until(t, "the demo gives up", refused.Load)
	assert.Empty(t, site.Anonymous().FeedOf("publicFeed(", 5, "id"))
}
