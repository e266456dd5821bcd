package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"tidings/internal/control"
	"tidings/internal/id"
	"tidings/internal/testrig"
)

func TestTrendsAndHashtagsCountOnlyWhatIsPublic(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t, "--search-trend-window", "5m")
	author, reader, critic, moderator := site.SignUp("author"), site.SignUp("reader"), site.SignUp("critic"), site.Staff("moderator", "moderator")
	visitor := site.Anonymous()
	summary := func(c *testrig.Client) string {
		data := c.Do(`{ trendingTags { name accountCount } trendingPosts { post { text } accountCount } searchTags(query: "#T") { name accountCount } }`)
		var parts []string
		for _, field := range []string{"trendingTags", "trendingPosts", "searchTags"} {
			parts = append(parts, strings.NewReplacer(`"`, "", "[", "", "]", "", ",", " ").Replace(data.Get(field+".#.[name,post.text,accountCount]").Raw))
		}
		return strings.Join(parts, " | ")
	}
	shows := func(want string) {
		t.Helper()
		site.Settle()
		testrig.Until(t, "the counts are "+want, func() bool {
			if got := summary(visitor); got != want {
				t.Log(got)
				site.Advance(5 * time.Second)
				return false
			}
			return true
		})
	}

	post := author.Post("#Tea")
	author.Post("more #tea")
	answer := reader.Post("yes, #TEA and #toast", vars{"replyToId": post})
	reader.Do(testrig.ToPost("like", post))
	critic.Repost(post)
	critic.Post("my #tea #treasure", vars{"visibility": "FOLLOWERS"})
	shows("Tea 2 toast 1 | #Tea 2 | Tea 2 toast 1")

	author.Do(testrig.ToAccount("block", moderator.ID))
	assert.Equal(t, "Tea 2 toast 1 |  | Tea 2 toast 1", summary(moderator))

	moderator.Do(testrig.Moderate("takeDownPost", answer))
	assert.NotContains(t, summary(visitor), "toast", "it holds at once")
	shows("Tea 1 | #Tea 2 | Tea 1")
	moderator.Do(testrig.Moderate("restorePost", answer))
	reader.Do(updateProfile, vars{"input": vars{"private": true}})
	shows("Tea 1 | #Tea 1 | Tea 1")
	reader.Do(updateProfile, vars{"input": vars{"private": false}})
	moderator.Do(testrig.Moderate("suspendAccount", critic.ID))
	shows("Tea 2 toast 1 | #Tea 1 | Tea 2 toast 1")

	site.Run(control.Task{Job: "reindex"})
	site.Advance(5 * time.Minute)
	shows(" |  | Tea 2 toast 1")

	leaver, secret := site.SignUp("leaver"), word()
	leaver.Post("#t" + secret)
	leaver.Do(testrig.ToPost("like", author.Post("anew")))
	shows("t" + secret + " 1 | anew 1 | Tea 2 toast 1 t" + secret + " 1")
	leaver.Do(deleteAccount, vars{"password": testrig.Password})
	awaitErasure(t, site, id.ID(leaver.ID).Key(), secret)
	shows(" |  | Tea 2 toast 1")
}
