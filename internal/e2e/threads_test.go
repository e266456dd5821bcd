package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/id"
	"tidings/internal/testrig"
)

// descendantsOf pages through a thread, and returns each reply as "ID DEPTH PARENT".
func descendantsOf(c *testrig.Client, post string, size int) (lines []string) {
	const query = `query($id: ID!, $first: Int, $after: String) { post(id: $id) { descendants(first: $first, after: $after) {
		edges { depth parentId node { id } } pageInfo { hasNextPage endCursor } } } }`
	for arguments := (vars{"id": post, "first": size}); ; {
		page := c.Do(query, arguments).Get("post.descendants")
		for _, edge := range page.Get("edges").Array() {
			lines = append(lines, fmt.Sprint(edge.Get("node.id"), " ", edge.Get("depth"), " ", edge.Get("parentId")))
		}
		if !page.Get("pageInfo.hasNextPage").Bool() {
			return lines
		}
		arguments["after"] = page.Get("pageInfo.endCursor").Str
	}
}

func TestThreads(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, reader, muted, leaver := site.SignUp("author"), site.SignUp("reader"), site.SignUp("muted"), site.SignUp("leaver")

	t.Run("only those whom the first post admits reply, at any depth", func(t *testing.T) {
		reader.Follow(author)
		author.Follow(muted)
		may := func(c *testrig.Client, post string) bool {
			allowed := readPost(c, post, "viewerCanReply").Get("viewerCanReply").Bool()
			if reply := (vars{"replyToId": post}); allowed {
				c.Post("an answer", reply)
			} else {
				assert.Equal(t, "FORBIDDEN replyToId", c.Refused(testrig.CreatePost, postInput(vars{"text": "an answer"}, reply)))
			}
			return allowed
		}
		for rule, want := range map[string][]bool{
			"EVERYONE": {true, true}, "FOLLOWERS": {true, false}, "FOLLOWED": {false, true}, "MENTIONED": {false, false},
		} {
			first := author.Post("with @leaver", vars{"whoCanReply": rule})
			reply := leaver.Post("come in, @reader @muted", vars{"replyToId": first})
			assert.Equal(t, want, []bool{may(reader, first), may(muted, first)}, rule)
			author.Delete(first)
			assert.Equal(t, append(want, true), []bool{may(reader, reply), may(muted, reply), may(author, reply)}, rule)
			assert.True(t, may(reader, author.Post("and you, @reader?", vars{"replyToId": reply})), rule)
			assert.JSONEq(t, fmt.Sprintf(`{"whoCanReply": %q, "viewerCanReply": false}`, rule), readPost(site.Anonymous(), reply, "whoCanReply viewerCanReply").Raw)
			assert.Equal(t, "BAD_USER_INPUT whoCanReply", author.Refused(testrig.CreatePost, postInput(vars{"text": "a", "replyToId": reply, "whoCanReply": "FOLLOWERS"})))
		}
	})

	t.Run("store calls grow neither with the depth nor with the page", func(t *testing.T) {
		chain := []string{author.Post("first", vars{"whoCanReply": "FOLLOWERS"})}
		for i := range 30 {
			chain = append(chain, author.Post("for @reader", vars{"replyToId": chain[i], "poll": vars{"options": []string{"a", "b"}}}))
			author.Do(editPost, postInput(vars{"id": chain[i+1], "language": "en"}))
		}
		site.Settle()
		calls := func(first int) int {
			selection := fmt.Sprintf(`descendants(first: %d) { edges { node {
				viewerCanReply history { text } entities { account { handle } } poll { voterCount } ancestors { poll { ended } } } } }`, first)
			readPost(reader, chain[0], selection)
			return site.StoreCalls(reader, func() { readPost(reader, chain[0], selection) })
		}
		site.RestartUncached()
		awaitDown(t, site.Endpoint)
		assert.Equal(t, calls(3), calls(30))
		site.Restart()
		assert.Equal(t, chain[27:30], testrig.Strings(readPost(reader, chain[30], "ancestors(last: 3) { id }").Get("ancestors.#.id")))
		assert.Equal(t, "LIMIT_EXCEEDED last", reader.Refused(fmt.Sprintf(`{ post(id: %q) { ancestors(last: 101) { id } } }`, chain[0])))
	})

	t.Run("a random thread reads as its tree, less what is deleted, hidden, muted or erased", func(t *testing.T) {
		random, root := rand.New(rand.NewPCG(1, 2)), author.Post("root")
		posts, lineage, writer := []string{root}, map[string][]string{root: {}}, map[string]*testrig.Client{}
		hidden := map[string]bool{}
		var regretted, erased []string
		for len(posts) < 60 {
			parent := posts[random.IntN(2)*random.IntN(len(posts))]
			if random.IntN(2) == 0 {
				parent = posts[len(posts)-1]
			}
			kind := random.IntN(8)
			c, fields := []*testrig.Client{muted, leaver, author}[min(kind, 2)], vars{"replyToId": parent}
			if kind == 2 {
				fields["visibility"] = "MENTIONED"
			}
			post := c.Post("for @muted and @leaver", fields)
			posts, lineage[post], writer[post], hidden[post] = append(posts, post), append(slices.Clone(lineage[parent]), parent), c, kind >= 1 && kind <= 3
			switch kind {
			case 1:
				erased = append(erased, id.ID(post).Key())
			case 3:
				regretted = append(regretted, post)
			}
		}
		for _, post := range regretted {
			author.Delete(post)
		}
		reader.Do(testrig.ToAccount("mute", muted.ID))
		leaver.Do(deleteAccount, vars{"password": testrig.Password})
		awaitErasure(t, site, erased...)
		reader = site.SignIn("reader", testrig.Password)

		path := func(post string) []string {
			return slices.DeleteFunc(append(slices.Clone(lineage[post]), post), func(p string) bool { return writer[p] == leaver })
		}
		leftOut := func(post string) bool { return hidden[post] || writer[post] == muted }
		var want []string
		for _, post := range slices.SortedFunc(slices.Values(slices.DeleteFunc(slices.Clone(posts[1:]), leftOut)), func(a, b string) int { return slices.Compare(path(a), path(b)) }) {
			above := slices.DeleteFunc(slices.Clone(lineage[post]), leftOut)
			want = append(want, fmt.Sprint(post, " ", len(above), " ", above[len(above)-1]))
			assert.Equal(t, slices.DeleteFunc(slices.Clone(lineage[post]), func(p string) bool { return hidden[p] }),
				testrig.Strings(readPost(reader, post, "ancestors { id }").Get("ancestors.#.id")))
		}
		require.Greater(t, len(want), 20)
		for _, size := range []int{1, 7, 100} {
			assert.Equal(t, want, descendantsOf(reader, root, size))
		}
		assert.False(t, slices.ContainsFunc(listed(reader, `post(id: "`+root+`") { replies(%s) %s }`), leftOut))
	})
}
