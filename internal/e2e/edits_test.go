package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/testrig"
)

const editPost = `mutation($input: EditPostInput!) { editPost(input: $input) { post { text } } }`

// postInput returns the variables of createPost or editPost, made of some fields and then others.
func postInput(fields vars, more ...vars) vars {
	input := maps.Clone(fields)
	for _, others := range more {
		maps.Copy(input, others)
	}
	return vars{"input": input}
}

func postHistory(c *testrig.Client, post string) []string {
	return testrig.Strings(readPost(c, post, "history { text }").Get("history.#.text"))
}

func TestEditingAPost(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, sam, kim, admin := site.SignUp("author"), site.SignUp("sam"), site.SignUp("kim"), site.Staff("admin", "admin")
	edit := func(post string, fields vars) string {
		return author.Do(editPost, postInput(vars{"id": post}, fields)).Get("editPost.post.text").Str
	}
	refusal := func(c *testrig.Client, post string, fields vars) string {
		return c.Refused(editPost, postInput(vars{"id": post}, fields))
	}

	t.Run("changes what is given, keeps what was, and tells only the newly mentioned", func(t *testing.T) {
		post := author.Post("teh #old @sam", vars{"contentWarning": " spoilers ", "language": "en_us"})
		before := readPost(kim, post, "createdAt editedAt history { text }")
		assert.JSONEq(t, `[null, []]`, before.Get("[editedAt,history]").Raw)
		site.Settle()
		const told = `{ notifications { edges { cursor node { id kind } } } }`
		toldBefore := sam.Do(told).Raw

		edit(post, vars{"text": "the #new @sam @kim", "idempotencyKey": "k"})
		edit(post, vars{"contentWarning": nil, "language": "FR"})
		edit(post, vars{"text": "the #new @sam @kim"})

		assert.Equal(t, "the #new @sam @kim", edit(post, vars{"text": "a late retry", "idempotencyKey": "k"}))
		assert.JSONEq(t, `{"hashtags": ["new"], "contentWarning": null, "language": "fr", "history": [
			{"text": "teh #old @sam", "contentWarning": "spoilers", "language": "en-US"},
			{"text": "the #new @sam @kim", "contentWarning": "spoilers", "language": "en-US"}]}`,
			readPost(site.Anonymous(), post, "hashtags contentWarning language history { text contentWarning language }").Raw)
		times := testrig.Strings(readPost(kim, post, "editedAt history { createdAt }").Get("[history.#.createdAt,editedAt].@flatten"))
		assert.Equal(t, before.Get("createdAt").Str, times[0])
		assert.True(t, len(times) == 3 && slices.IsSorted(times), times)
		site.Settle()
		assert.Equal(t, []string{"MENTION author"}, inbox(kim))
		assert.Equal(t, toldBefore, sam.Do(told).Raw)
	})

	t.Run("is searched as it stands, in whatever order its events come", func(t *testing.T) {
		old, text, warning, option := word(), word(), word(), word()
		post := author.Post(old, vars{"poll": vars{"options": []string{option, "no"}}})
		edit(post, vars{"text": text, "contentWarning": warning})
		site.Deliver("search.index", events.PostChanged{PostID: id.ID(post), AuthorID: id.ID(author.ID)})
		site.Settle()

		testrig.Until(t, "the edit is indexed", func() bool { return len(foundPosts(sam, text+" "+warning+" "+option)) == 1 })
		assert.Empty(t, foundPosts(sam, old))
		assert.Empty(t, foundPosts(sam, fmt.Sprintf(`"%s %s"`, text, warning)))
	})

	t.Run("lets in those it mentions, but not to what was said without them", func(t *testing.T) {
		post := author.Post("@sam, about kim", vars{"visibility": "MENTIONED"})
		assert.Equal(t, "NOT_FOUND id", refusal(kim, post, vars{"text": "mine"}))
		edit(post, vars{"text": "@sam @Kim"})
		assert.Equal(t, []string{"@sam, about kim"}, postHistory(sam, post))
		edit(post, vars{"text": "@kim"})

		assert.Equal(t, "null", readPost(sam, post, "id").Raw)
		assert.Equal(t, []string{"@sam @Kim"}, postHistory(kim, post))
		assert.Len(t, postHistory(author, post), 2)
	})

	t.Run("does not reach whoever has since taken a handle that it holds", func(t *testing.T) {
		post := author.Post("@heir, a secert", vars{"visibility": "MENTIONED"})
		site.Advance(time.Second)
		heir := site.SignUp("heir")
		edit(post, vars{"text": "@Heir, a secret"})
		assert.Equal(t, "null", readPost(heir, post, "id").Raw)

		for _, text := range []string{"nothing", "hello @heir", "hello again @heir"} {
			edit(post, vars{"text": text})
		}
		assert.Equal(t, []string{"hello @heir"}, postHistory(heir, post))
	})

	t.Run("refuses bad input and keeps the post", func(t *testing.T) {
		post := author.Post("kept")
		assert.Equal(t, "UNAUTHENTICATED", refusal(site.Anonymous(), post, vars{"text": "mine"}))
		assert.Equal(t, "FORBIDDEN id", refusal(sam, post, vars{"text": "mine"}))
		for want, fields := range map[string]vars{
			"BAD_USER_INPUT text":           {"text": " "},
			"LIMIT_EXCEEDED text":           {"text": strings.Repeat("a", 1001)},
			"LIMIT_EXCEEDED contentWarning": {"contentWarning": strings.Repeat("a", 201)},
			"BAD_USER_INPUT language":       {"language": "not a language"},
			"LIMIT_EXCEEDED idempotencyKey": {"idempotencyKey": strings.Repeat("k", 201)},
		} {
			assert.Equal(t, want, refusal(author, post, fields))
			assert.Equal(t, want, author.Refused(testrig.CreatePost, postInput(vars{"text": "new"}, fields)))
		}
		assert.JSONEq(t, `{"text": "kept", "editedAt": null}`, readPost(sam, post, "text editedAt").Raw)

		for i := range 50 {
			edit(post, vars{"text": fmt.Sprint(i)})
		}
		assert.Equal(t, "LIMIT_EXCEEDED id", refusal(author, post, vars{"text": "one more"}))
		assert.Equal(t, "kept", postHistory(sam, post)[0])
		author.Delete(post)
		assert.Equal(t, "NOT_FOUND id", refusal(author, post, vars{"text": "back"}))
	})

	t.Run("hides nothing from moderators", func(t *testing.T) {
		post := author.Post("cruel", vars{"contentWarning": "rude", "poll": vars{"options": []string{"a", "b"}}})
		sam.Do(reportPost, vars{"id": post})
		edit(post, vars{"text": "kind", "contentWarning": "sweet"})
		admin.Do(testrig.Moderate("takeDownPost", post))

		assert.Equal(t, "FORBIDDEN id", refusal(author, post, vars{"text": "kinder"}))
		queue := staffList(admin, "reports", "", "post { text contentWarning pollOptions earlierVersions }")
		require.Len(t, queue, 1)
		assert.JSONEq(t, `{"text": "kind", "contentWarning": "sweet", "pollOptions": ["a", "b"], "earlierVersions": ["rude\ncruel"]}`, queue[0].Get("post").Raw)
	})
}
