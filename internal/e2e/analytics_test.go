package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"tidings/internal/testrig"
)

// archived returns the lines of a site's archive, and how many of them repeat an earlier one.
func archived(t *testing.T, site *testrig.Site) (lines []gjson.Result, repeats int) {
	seen := map[string]string{}
	for _, key := range testrig.BlobKeys(t, site.Flags, "analytics/") {
		for text := range strings.Lines(testrig.Unzipped(string(testrig.Blob(t, site.Flags, key)))) {
			require.True(t, gjson.Valid(text), text)
			line := gjson.Parse(text)
			assert.Regexp(t, "^analytics/"+line.Get("time").Time().Format("2006/01/02")+`/[^/]+\.jsonl\.gz$`, key)
			if first, repeated := seen[line.Get("id").Str]; repeated {
				assert.Equal(t, first, text)
				repeats++
			} else {
				seen[line.Get("id").Str], lines = text, append(lines, line)
			}
		}
	}
	return lines, repeats
}

func TestAnalytics(t *testing.T) {
	t.Parallel()
	on := []string{"--analytics-days=2", "--analytics-delay=50ms", "--auth-token-lifetime=1000h"}
	site := testrig.Start(t, on...)
	handle, text := word(), word()
	author := site.SignUp(handle)
	site.Settle()
	first, _ := archived(t, site)
	require.Len(t, first, 1)
	pseudonym := first[0].Get("actor").Str
	reader := site.SignUp("reader")
	reader.Follow(author)
	post := author.Post(text+" #"+text, vars{"mediaIds": []string{author.Upload(testrig.Photo(t, 64, 64))}})
	for _, verb := range []string{"like", "unlike", "repost", "bookmark"} {
		reader.Do(testrig.ToPost(verb, post))
	}
	reader.Delete(reader.Post("a reply", vars{"replyToId": post, "visibility": "FOLLOWERS"}))
	reader.Do(testrig.ToPost("like", author.Post("@reader in confidence", vars{"visibility": "MENTIONED"})))
	reader.Do(testrig.ToAccount("mute", author.ID))
	reader.Do(`mutation { updateProfile(input: {bio: "changed"}) { __typename } }`)
	other := site.SignUp("other")
	other.Do(testrig.ToAccount("block", reader.ID))
	site.Repeat(rand.New(rand.NewPCG(1, 1)), 1000)
	site.Settle()

	t.Log("It has each act that is not private, and a repeat is known by its id.")
	story := func() (told []string, repeats int) {
		lines, repeats := archived(t, site)
		for _, line := range lines {
			who := map[string]string{pseudonym: "author", "": "-"}
			told = append(told, strings.Join(strings.Fields(fmt.Sprint(line.Get("type"), " ", who[line.Get("actor").Str], " ", who[line.Get("account").Str], " ", line.Get("{reply,media}").Raw)), " "))
		}
		return told, repeats
	}
	want := []string{
		"account.created author - {}", "account.created - {}", "account.created - {}", "follow.added author {}",
		`post.created author - {"media":1}`, "like.added author {}", "like.removed author {}", "repost.added author {}",
		`post.created - {"reply":true}`, "post.deleted - {}",
	}
	told, repeats := story()
	assert.ElementsMatch(t, want, told)
	assert.Positive(t, repeats)

	t.Log("No route serves it.")
	key := testrig.BlobKeys(t, site.Flags, "analytics/")[0]
	media := author.Upload(testrig.Photo(t, 32, 32))
	site.Settle()
	for _, path := range []string{"/" + key, "/media/" + key, "/media/" + media + "/" + url.PathEscape("../../"+key), "/media/%2E%2E/" + url.PathEscape(key)} {
		assert.Equal(t, http.StatusNotFound, author.Fetch(http.MethodGet, path, nil).Status, path)
	}

	t.Log("Events that wait for their file outlast the process, and even the setting.")
	site.Restart(append(on, "--analytics-delay=5m", "--admin-listen=127.0.0.1:0")...)
	other.Follow(author)
	testrig.Until(t, "the event is queued", func() bool {
		metrics := site.Scrape()
		return metrics.Sum("tidings_queue_depth", "name=analytics.archive") > 0 && metrics.Sum("tidings_queue_depth", "stage=outbox") == 0
	})
	site.Restart("--analytics-delay=0s")
	other.Post("while it is off")
	site.Settle()
	want = append(want, "follow.added author {}")
	told, _ = story()
	assert.ElementsMatch(t, want, told)

	t.Log("A deleted account leaves only its pseudonym.")
	site.Restart(on...)
	author.Do(deleteAccount, vars{"password": testrig.Password})
	awaitErasure(t, site, handle, text, author.ID[4:], post[4:])
	site.Settle()
	told, _ = story()
	assert.ElementsMatch(t, append(want, "account.deleted author - {}"), told)
	assert.True(t, site.Search(pseudonym).In(store("blobs/analytics", "s3"), pseudonym), "the scan reads inside the archive")

	t.Log("That goes with its days.")
	site.Advance(3 * 24 * time.Hour)
	site.Restart(on...)
	testrig.Until(t, "the archive has expired", func() bool { return len(site.Search(pseudonym)) == 0 })
}
