package e2e

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/internal/testrig"
)

func castVote(post, choices string) string {
	return fmt.Sprintf(`mutation { vote(postId: %q, choices: %s) { post { id } } }`, post, choices)
}

func TestPolls(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, sam, kim := site.SignUp("author"), site.SignUp("sam"), site.SignUp("kim")
	options := []string{" tea ", "coffee", "水"}
	single := author.Post("one?", vars{"poll": vars{"options": options, "durationSeconds": 60}})
	several := author.Post("any?", vars{"poll": vars{"options": options, "multiple": true}})
	result := func(c *testrig.Client, post string) string {
		return readPost(c, post, "poll { options { voteCount } voterCount viewerChoices ended }").Get("poll.[options.#.voteCount,voterCount,viewerChoices,ended]").Raw
	}

	t.Run("each account is counted once, and sees only its own choices", func(t *testing.T) {
		atOnce(t, []*testrig.Client{sam, kim}, castVote(single, "[1]"), castVote(single, "[1]"))
		atOnce(t, []*testrig.Client{sam}, castVote(several, "[2, 0]"), castVote(several, "[0, 2, 2]"))
		kim.Do(castVote(several, "[0]"))
		author.Do(editPost, postInput(vars{"id": several, "text": "any of these?"}))

		assert.Equal(t, "CONFLICT choices", sam.Refused(castVote(single, "[0]")))
		assert.JSONEq(t, `[[0, 2, 0], 2, [1], false]`, result(sam, single))
		assert.JSONEq(t, `[[2, 0, 1], 2, [0, 2], false]`, result(sam, several))
		assert.JSONEq(t, `[[2, 0, 1], 2, [], false]`, result(author, several))
		assert.JSONEq(t, `["tea", "coffee", "水"]`, readPost(site.Anonymous(), single, "poll { options { text } }").Get("poll.options.#.text").Raw)
	})

	t.Run("bad polls and votes are refused", func(t *testing.T) {
		for _, choices := range []string{"[]", "[3]", "[-1]", "[0, 1]"} {
			assert.Equal(t, "BAD_USER_INPUT choices", author.Refused(castVote(single, choices)), choices)
		}
		assert.Equal(t, "BAD_USER_INPUT postId", sam.Refused(castVote(author.Post("no poll"), "[0]")))
		assert.Equal(t, "NOT_FOUND postId", sam.Refused(castVote(author.Post("hidden", vars{"visibility": "MENTIONED", "poll": vars{"options": options}}), "[0]")))
		refusal := func(poll vars) string {
			return author.Refused(testrig.CreatePost, postInput(vars{"text": "?", "poll": poll}))
		}
		for _, bad := range [][]string{{"one"}, {"a", " "}, {"Café", "cafe\u0301 "}} {
			assert.Equal(t, "BAD_USER_INPUT options", refusal(vars{"options": bad}), bad)
		}
		assert.Equal(t, "LIMIT_EXCEEDED options", refusal(vars{"options": strings.Split("abcdefghijk", "")}))
		assert.Equal(t, "BAD_USER_INPUT durationSeconds", refusal(vars{"options": options, "durationSeconds": 59}))
	})

	t.Run("after the end only a retry succeeds", func(t *testing.T) {
		site.Advance(time.Minute)
		sam.Do(castVote(single, "[1]"))
		assert.Equal(t, "FORBIDDEN postId", author.Refused(castVote(single, "[1]")))
		assert.JSONEq(t, `[[0, 2, 0], 2, [1], true]`, result(sam, single))
	})

	t.Run("votes, polls, warnings and versions are exported and erased", func(t *testing.T) {
		old, warning, option := word(), word(), word()
		own := sam.Post(old, vars{"contentWarning": warning, "language": "EN", "whoCanReply": "MENTIONED", "poll": vars{"options": []string{option, "no"}}})
		sam.Do(editPost, postInput(vars{"id": own, "text": "new"}))
		kim.Do(castVote(own, "[0]"))

		body := site.Anonymous().Fetch(http.MethodGet, exportLink(sam), nil).Body
		archive := contract.Must(zip.NewReader(bytes.NewReader(body), int64(len(body))))(t)
		exported := func(name, path string) gjson.Result {
			return gjson.GetBytes(contract.Must(fs.ReadFile(archive, name))(t), path)
		}
		assert.Equal(t, []string{"new", warning, "en", "MENTIONED", option, old},
			testrig.Strings(exported("posts.json", "0.[text,contentWarning,language,whoCanReply,poll.options.0,history.0.text]")))
		assert.JSONEq(t, fmt.Sprintf(`[[%q, [0, 2]], [%q, [1]]]`, several, single), exported("votes.json", "#.[postId,choices]").Raw)

		require.NotEmpty(t, site.Search(old))
		sam.Do(deleteAccount, vars{"password": testrig.Password})
		awaitErasure(t, site, id.ID(sam.ID).Key(), id.ID(own).Key(), old, warning, option)
		assert.JSONEq(t, `[[1, 0, 0], 1, [], false]`, result(site.Anonymous(), several))
	})
}
