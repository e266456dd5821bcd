package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"tidings/internal/testrig"
)

func photoEvents(after string) string {
	return fmt.Sprintf(`subscription { homeFeedEvents(after: %q) { kind item { post {
		id author { handle displayName followerCount } media { best { url mimeType width byteSize } } } } } }`, after)
}

// smallPhone is a device as a socket declares it.
func smallPhone() vars {
	return vars{"device": vars{"viewportWidth": 360, "pixelRatio": 1, "network": "NET_2G", "saveData": true, "formats": []string{"WEBP", "JPEG"}}}
}

// arrival returns the next event that is not an update. Word that a photo is ready can overtake its post.
func arrival(next func() gjson.Result) gjson.Result {
	for {
		if event := next(); event.Get("kind").Str != "UPDATED" {
			return event
		}
	}
}

// assertPhotoEvent checks that an event adds the post, and that its rendition is served as described.
func assertPhotoEvent(t *testing.T, event gjson.Result, fetcher *testrig.Client, post, mimeType string, width int) {
	t.Helper()
	require.Equal(t, "ADDED", event.Get("kind").Str)
	require.Equal(t, post, event.Get("item.post.id").Str)
	best := event.Get("item.post.media.0.best")
	assert.Equal(t, mimeType, best.Get("mimeType").Str)
	assert.EqualValues(t, width, best.Get("width").Int())
	file := fetcher.Fetch(http.MethodGet, best.Get("url").Str, nil)
	assert.Equal(t, mimeType, http.DetectContentType(file.Body))
	assert.Len(t, file.Body, int(best.Get("byteSize").Int()))
}

func TestStockClientsGetAPhotoPostThatSuitsTheirDevice(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, follower := site.SignUp("author"), site.SignUp("follower")
	follower.Follow(author)
	query := photoEvents(follower.LiveCursor())
	phone := follower.StockClient("ws", query, smallPhone())
	laptop := follower.StockClient("sse", query, vars{"Sec-CH-Viewport-Width": "1280"})

	post := author.Post("a photo", vars{"mediaIds": []string{author.Upload(testrig.Photo(t, 720, 90))}})

	event := arrival(phone)
	assert.JSONEq(t, `{"handle": "author", "displayName": "author", "followerCount": 1}`, event.Get("item.post.author").Raw)
	assertPhotoEvent(t, event, site.Anonymous(), post, "image/webp", 360)
	assertPhotoEvent(t, arrival(laptop), site.Anonymous(), post, "image/jpeg", 720)
}

// Each script in tools/clients holds its client's scenario, and fails if an assertion there does.
func TestStockClientsWorkAsTheManualSetsThemUp(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"audit", "apollo", "urql", "relay", "streams"} {
		t.Run(name, func(t *testing.T) {
			site := testrig.Start(t)
			reader := site.SignUp("reader")
			for _, text := range []string{"one", "two", "three"} {
				reader.Post(text)
			}
			site.Settle()
			token := strings.TrimPrefix(reader.Header.Get("Authorization"), "Bearer ")

			output, err := testrig.RunTool(t, "clients/"+name+".js", site.URL+"/graphql", token)

			require.NoError(t, err, output)
			t.Log(output)
		})
	}
}

func TestTheManualShowsTheSetUpsThatAreTested(t *testing.T) {
	t.Parallel()
	tested := ""
	for _, name := range []string{"apollo", "urql", "relay", "relay-operations", "streams"} {
		tested += projectFile(t, "tools/clients/"+name+".js")
	}
	blocks := codeBlocks(t, "docs/client-libraries.md", "js")
	require.NotEmpty(t, blocks)
	for _, block := range blocks {
		for paragraph := range strings.SplitSeq(block, "\n\n") {
			if !strings.HasPrefix(paragraph, "import ") {
				assert.Contains(t, tested, paragraph)
			}
		}
	}
}

// codeBlocks returns the fenced blocks of a page that are in a language.
func codeBlocks(t *testing.T, page, language string) (blocks []string) {
	t.Helper()
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)\n```$").FindAllStringSubmatch(projectFile(t, page), -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}
