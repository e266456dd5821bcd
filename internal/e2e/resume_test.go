package e2e

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"tidings/internal/stacktest"
	"tidings/internal/testrig"
	"tidings/internal/testrig/browser"
)

const (
	livePage    = "docs/live.md"
	tokenWanted = "token?"
)

// Each drawing of the feed is checked, so an event that came twice would show as well as one that was lost.
func TestTheManualsClientsResumeAndLoseNothing(t *testing.T) {
	t.Parallel()
	const replay = "--feed-replay-events=3"
	site := testrig.Start(t, "--auth-token-lifetime=1h", replay)
	reader := site.SignUp("reader")
	expiring := reader.Token()
	site.Restart("--auth-token-lifetime=100h", replay)
	reader = refreshed(site, reader)
	reader.Post("a")
	site.Settle()
	link := stacktest.NewValve(t, strings.TrimPrefix(site.URL, "http://"))
	var apps []*testrig.Dialogue
	for _, library := range []string{"graphql-ws", "graphql-sse"} {
		apps = append(apps, testrig.StartTool(t, "clients/live.js", "http://"+link.Address+"/graphql", reader.Token(), library))
	}
	expect := func(lines ...string) {
		t.Helper()
		for _, app := range apps {
			for _, line := range lines {
				heard := app.Hear()
				// A socket that has waited too long for its token is closed, and asks again.
				for ; heard == tokenWanted && line != tokenWanted; heard = app.Hear() {
					app.Say(reader.Token())
				}
				require.Equal(t, line, heard)
			}
		}
	}
	connect := func(token string) {
		site.Settle()
		for _, app := range apps {
			app.Say(token)
		}
	}
	drop := func() {
		link.Shut()
		link.Open()
		expect(tokenWanted)
	}
	expect("a", tokenWanted)
	connect(reader.Token())
	doomed := reader.Post("b")
	expect("b a")

	t.Log("a dropped connection")
	drop()
	reader.Post("c")
	connect(reader.Token())
	expect("c b a")

	t.Log("a token that expires")
	drop()
	site.Advance(time.Until(expiryOf(t, expiring)) - 2*time.Second)
	connect(expiring)
	expect(tokenWanted)
	reader.Delete(doomed)
	connect(reader.Token())
	expect("c a")

	t.Log("a server that stops, and more posts than can be replayed")
	site.Restart(replay)
	expect(tokenWanted)
	for _, text := range []string{"d", "e", "f", "g"} {
		reader.Post(text)
	}
	connect(reader.Token())
	expect("g f e d c a")
	reader.Post("h")
	expect("h g f e d c a")
}

func expiryOf(t *testing.T, token string) time.Time {
	t.Helper()
	claims, err := base64.RawURLEncoding.DecodeString(strings.Split(token, ".")[1])
	require.NoError(t, err)
	return time.Unix(gjson.GetBytes(claims, "exp").Int(), 0)
}

func TestTheManualsEventSourceResumesInChromium(t *testing.T) {
	t.Parallel()
	blocks := codeBlocks(t, livePage, "js")
	code := blocks[slices.IndexFunc(blocks, func(block string) bool { return strings.Contains(block, "new EventSource") })]
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><script>
			const [url, liveCursor] = location.hash.slice(1).split("#"), seen = [], apply = (event) => seen.push(event.item.post.text);
			%s</script>`, code)
	}))
	t.Cleanup(app.Close)
	site := testrig.Start(t, "--cors-origins", app.URL)
	author, link := site.SignUp("author"), stacktest.NewValve(t, strings.TrimPrefix(site.URL, "http://"))
	cursor := site.Anonymous().Do(`{ tagFeed(tag: "tides") { liveCursor } }`).Get("tagFeed.liveCursor").Str
	tab := browser.Start(t)
	tab.Open(app.URL + "/#http://" + link.Address + "/graphql#" + cursor)
	expect := func(texts ...string) {
		t.Helper()
		var seen string
		testrig.Until(t, "the page has the last post", func() bool {
			seen = tab.Evaluate("seen.join()")
			return strings.HasSuffix(seen, texts[len(texts)-1])
		})
		assert.Equal(t, strings.Join(texts, ","), seen)
	}
	author.Post("high #tides")
	expect("high #tides")

	link.Shut()
	author.Post("low #tides")
	site.Settle()
	link.Open()

	expect("high #tides", "low #tides")
}
