package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/testrig"
)

// scene has an author, and one of their posts, on every surface.
type scene struct {
	*testrig.Site
	t                                *testing.T
	moderator, author, reader, other *testrig.Client

	cursor                                  string
	parent, post, child, boosted, private   string
	photo, avatar, notification             string
	photoURL, avatarURL, draftURL, guestURL string
}

func setScene(t *testing.T) scene {
	site := testrig.Start(t)
	s := scene{Site: site, t: t, moderator: site.Staff("moderator", "moderator"), author: site.SignUp("author"), reader: site.SignUp("reader"), other: site.SignUp("other")}
	upload := func(c *testrig.Client) string { return c.Upload(testrig.Photo(t, 16, 16)) }
	url := func(media string) string { return readMedia(s.author, media, "best { url }").Get("best.url").Str }
	s.photo, s.avatar = upload(s.author), upload(s.author)
	draft, privatePhoto := upload(s.author), upload(s.reader)
	s.author.Do(updateProfile, vars{"input": vars{"avatarId": s.avatar}})
	s.author.Follow(s.reader, s.other)
	s.reader.Follow(s.author)
	s.Settle()
	s.cursor = s.reader.LiveCursor()

	s.parent, s.boosted = s.reader.Post("a parent for @author"), s.other.Post("boosted")
	s.post = s.author.Post("contested", vars{"replyToId": s.parent, "mediaIds": []string{s.photo}})
	s.child = s.reader.Post("a child", vars{"replyToId": s.post, "quoteId": s.post})
	s.private = s.reader.Post("", vars{"visibility": "FOLLOWERS", "mediaIds": []string{privatePhoto}})
	s.author.Do(testrig.ToPost("like", s.parent))
	s.author.Repost(s.boosted)
	s.author.Repost(s.parent)
	s.reader.Do(testrig.ToPost("like", s.post))
	s.Settle()
	testrig.Until(t, "both are indexed", func() bool { return len(foundPosts(s.reader, "contested"))+len(foundUsers(s.reader, "author")) == 2 })
	s.photoURL, s.avatarURL, s.draftURL, s.guestURL = url(s.photo), url(s.avatar), url(draft), url(privatePhoto)
	s.notification = s.reader.Do(`{ notifications { edges { node { id kind } } } }`).Get(`notifications.edges.#(node.kind=="REPLY").node.id`).Str
	return s
}

// expect checks whether each surface shows the post, and the rest of its author.
func (s scene) expect(when string, post, author bool) {
	s.t.Helper()
	fill := strings.NewReplacer("POST", s.post, "PHOTO", s.photo, "AVATAR", s.avatar, "AUTHOR", s.author.ID,
		"PARENT", s.parent, "CHILD", s.child, "BOOSTED", s.boosted, "NOTE", s.notification).Replace
	everyone, reader := []*testrig.Client{s.Anonymous(), s.reader, s.moderator}, []*testrig.Client{s.reader}
	for _, surface := range []struct {
		viewers     []*testrig.Client
		shown       bool
		mark, query string
	}{
		{everyone, post, "POST", `post(id: "POST") { id }`},
		{everyone, post, "POST", `node(id: "POST") { id }`},
		{everyone, post, "PHOTO", `media(id: "PHOTO") { id }`},
		{everyone, post, "PHOTO", `node(id: "PHOTO") { id }`},
		{everyone, post, "POST", `post(id: "PARENT") { replies { edges { node { id } } } }`},
		{everyone, post, "POST", `post(id: "CHILD") { replyTo { id } }`},
		{everyone, post, "POST", `post(id: "CHILD") { quote { id } }`},
		{everyone, post, "POST", `user(handle: "author") { posts { edges { node { id } } } }`},
		{everyone, post, "POST", `searchPosts(query: "contested") { edges { node { id } } }`},
		{reader, post, "POST", `homeFeed { edges { node { post { id } } } }`},
		{reader, post, "POST", `notifications { edges { node { post { id } } } }`},
		{reader, post, "NOTE", `node(id: "NOTE") { id }`},

		{everyone, author, "AUTHOR", `user(handle: "author") { id }`},
		{everyone, author, "AUTHOR", `node(id: "AUTHOR") { id }`},
		{everyone, author, "AVATAR", `media(id: "AVATAR") { id }`},
		{everyone, author, "AUTHOR", `post(id: "PARENT") { likedBy { edges { node { id } } } }`},
		{everyone, author, "AUTHOR", `post(id: "PARENT") { mentions { id } }`},
		{everyone, author, "AUTHOR", `user(handle: "reader") { followers { edges { node { id } } } }`},
		{everyone, author, "AUTHOR", `user(handle: "reader") { following { edges { node { id } } } }`},
		{everyone, author, "AUTHOR", `searchUsers(query: "author") { edges { node { id } } }`},
		{[]*testrig.Client{s.Anonymous(), s.other}, author, "AUTHOR", `suggestedUsers { user { id } }`},
		{reader, author, "FOLLOWED_BY_PEOPLE", `suggestedUsers { reason }`},
		{reader, author, "AUTHOR", `notifications { edges { node { actors { id } } } }`},
		{reader, author, "AUTHOR", `homeFeed { edges { node { repostedBy { id } } } }`},
		{reader, author, "BOOSTED", `homeFeed { edges { node { post { id } } } }`},
		{reader, true, "PARENT", `homeFeed { edges { node { post { id } } } }`},
	} {
		for _, viewer := range surface.viewers {
			answer := viewer.Do(fill("{" + surface.query + "}")).Raw
			assert.Equal(s.t, surface.shown, strings.Contains(answer, fill(surface.mark)), "%s, as %q: %s gives %s", when, viewer.Handle, surface.query, answer)
		}
	}
	for url, shown := range map[string]bool{s.photoURL: post, s.avatarURL: author, s.draftURL: author, s.guestURL: author} {
		assert.Equal(s.t, shown, s.Anonymous().Fetch(http.MethodGet, url, nil).Status == http.StatusOK, "%s: %s", when, url)
	}
	events := replayed(s.t, s.Site, s.reader, s.cursor)
	assert.Equal(s.t, post, strings.Contains(strings.Join(events, " "), s.post), "%s: %s", when, events)
	assert.Equal(s.t, author, slices.Contains(events, "ADDED "+s.boosted), "%s: %s", when, events)
	assert.Equal(s.t, author, strings.Count(strings.Join(events, " "), "ADDED "+s.parent) == 2, "%s, the repost of a post that is there anyway: %s", when, events)
}

// subgraph asks one subgraph, on a site that has no gateway.
func (s scene) subgraph(c *testrig.Client, name, query string) string {
	s.t.Helper()
	body, err := json.Marshal(vars{"query": query})
	require.NoError(s.t, err)
	response := c.With("Content-Type", "application/json").Fetch(http.MethodPost, "/subgraphs/"+name, body)
	require.Empty(s.t, response.Get("errors").Raw)
	return response.Get("data").Raw
}

func (s scene) expectEntities(when string, post, author bool) {
	s.t.Helper()
	for _, entity := range []struct {
		subgraph, kind, id string
		shown              bool
	}{
		{"feed", "Post", s.post, post}, {"media", "Media", s.photo, post}, {"notifications", "Notification", s.notification, post},
		{"users", "User", s.author.ID, author}, {"social", "User", s.author.ID, author}, {"media", "Media", s.avatar, author},
	} {
		query := fmt.Sprintf(`{ _entities(representations: [{__typename: %q, id: %q}]) { ... on %[1]s { id } } }`, entity.kind, entity.id)
		assert.Equal(s.t, entity.shown, strings.Contains(s.subgraph(s.reader, entity.subgraph, query), entity.id), "%s: %v", when, entity)
	}
}

func TestATakeDownAndASuspensionHoldOnEverySurface(t *testing.T) {
	t.Parallel()
	s := setScene(t)
	// change acts while a stream is open, and returns the first event on it.
	change := func(c *testrig.Client, verb string) string {
		s.Settle()
		stream := c.Listen(c.LiveCursor(), "kind itemId")
		defer stream.Drop()
		s.moderator.Do(testrig.Moderate(verb, s.post))
		event := stream.Next()
		assert.Equal(t, strings.Replace(s.post, "pst", "itm", 1), event.Get("itemId").Str)
		return event.Get("kind").Str
	}
	s.expect("at first", true, true)

	assert.Equal(t, "REMOVED", change(s.reader, "takeDownPost"))
	s.expect("after a take-down", false, true)
	assert.JSONEq(t, `{"node": {"text": "contested", "takenDown": true}, "media": null}`,
		s.author.Do(fmt.Sprintf(`{ node(id: %q) { ... on Post { text takenDown } } media(id: %q) { id } }`, s.post, s.photo)).Raw)
	assert.NotContains(t, s.author.FeedPosts(20), s.post)
	assert.Equal(t, "NOT_FOUND postId", s.author.Refused(testrig.ToPost("repost", s.post)))
	assert.Equal(t, "NOT_FOUND quoteId", s.other.Refused(testrig.CreatePost, vars{"input": vars{"text": "", "quoteId": s.post}}))

	assert.Equal(t, "ADDED", change(s.reader, "restorePost"))
	s.expect("after its restoring", true, true)

	own := s.author.Listen(s.author.LiveCursor(), "kind")
	s.moderator.Do(testrig.Moderate("suspendAccount", s.author.ID))
	s.expect("after a suspension", false, false)
	assert.NotEqual(t, "complete", own.End())
	assert.Equal(t, "UNAUTHENTICATED", s.author.Refused(`{ me { id } }`))
	assert.Equal(t, "NOT_FOUND userId", s.other.Refused(testrig.ToAccount("follow", s.author.ID)))

	s.moderator.Do(testrig.Moderate("restoreAccount", s.author.ID))
	s.expect("after its end", true, true)

	s.Restart("--roles", strings.Join(subgraphNames(), ","))
	s.expectEntities("at first", true, true)
	for _, step := range []struct {
		verb, subject string
		post, author  bool
	}{
		{"takeDownPost", s.post, false, true}, {"restorePost", s.post, true, true},
		{"suspendAccount", s.author.ID, false, false}, {"restoreAccount", s.author.ID, true, true},
	} {
		s.subgraph(s.moderator, "users", testrig.Moderate(step.verb, step.subject))
		s.expectEntities("after "+step.verb, step.post, step.author)
	}
}

func TestAnyoneCanUndoTheirActOnWhatIsHidden(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	moderator, author, fan, foe := site.Staff("moderator", "moderator"), site.SignUp("author"), site.SignUp("fan"), site.SignUp("foe")
	liked, regretted, last := author.Post("liked"), author.Post("regretted"), author.Post("the last straw")
	fan.Follow(author)
	fan.Do(testrig.ToPost("like", liked))
	fan.Repost(liked)
	foe.Do(testrig.ToAccount("block", author.ID))
	moderator.Do(testrig.Moderate("takeDownPost", regretted))
	author.Delete(regretted)
	assert.Equal(t, "NOT_FOUND postId", moderator.Refused(testrig.Moderate("restorePost", regretted)))
	site.Settle()
	cursor := fan.LiveCursor()

	moderator.Do(testrig.Moderate("takeDownPost", last))
	moderator.Do(testrig.Moderate("suspendAccount", author.ID))

	assert.Equal(t, slices.Repeat([]string{"REMOVED"}, 3), replayed(t, site, fan, cursor), "a suspension removes both posts, and does not swallow the take-down before it")
	for _, verb := range []string{"unfollow", "unblock", "block"} {
		assert.Equal(t, "NOT_FOUND userId", moderator.Refused(testrig.ToAccount(verb, author.ID)), "%s does not tell it from no account", verb)
		assert.Equal(t, "NOT_FOUND userId", moderator.Refused(testrig.ToAccount(verb, "usr_none")), verb)
	}
	fan.Do(testrig.ToPost("unlike", liked))
	fan.Do(testrig.ToPost("undoRepost", liked))
	assert.Equal(t, "null", fan.Do(testrig.ToAccount("unfollow", author.ID)).Get("unfollow.user").Raw)
	foe.Do(testrig.ToAccount("unblock", author.ID))

	moderator.Do(testrig.Moderate("restoreAccount", author.ID))
	assert.JSONEq(t, `{"followerCount": 0, "posts": {"edges": [{"node": {"text": "liked", "likeCount": 0, "repostCount": 0}}]}}`,
		foe.Do(`{ user(handle: "author") { followerCount posts { edges { node { text likeCount repostCount } } } } }`).Get("user").Raw)
}
