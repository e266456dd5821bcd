package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"tidings/internal/testrig"
)

func TestBadInputIsNamedAndChangesNothing(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	author, other := site.SignUp("author"), site.SignUp("other")
	author.Post("hello")
	foreign := other.Post("hello")
	site.Settle()
	const state = `{ me { displayName bio avatar { id } followingCount posts { edges { node { id } } } } user(handle: "new") { id } homeFeed { liveCursor } }`
	before := author.Do(state).Raw
	var crowd strings.Builder
	for i := range 51 {
		fmt.Fprintf(&crowd, "@user%d ", i)
	}

	for _, bad := range []struct {
		mutation string
		input    vars
		want     string
	}{
		{signUp, vars{"handle": "", "password": testrig.Password}, "BAD_USER_INPUT handle"},
		{signUp, vars{"handle": "n ew", "password": testrig.Password}, "BAD_USER_INPUT handle"},
		{signUp, vars{"handle": strings.Repeat("n", 31), "password": testrig.Password}, "BAD_USER_INPUT handle"},
		{signUp, vars{"handle": "new", "password": "short"}, "BAD_USER_INPUT password"},
		{signUp, vars{"handle": "new", "password": testrig.Password, "email": "New <new@example.org>"}, "BAD_USER_INPUT email"},
		{updateProfile, vars{"displayName": "Fine", "bio": strings.Repeat("b", 1001)}, "LIMIT_EXCEEDED bio"},
		{updateProfile, vars{"displayName": "a\x00b"}, "BAD_USER_INPUT displayName"},
		{updateProfile, vars{"bio": "fine", "avatarId": "med_none"}, "NOT_FOUND avatarId"},
		{setDevice, vars{"viewportWidth": -1}, "BAD_USER_INPUT viewportWidth"},
		{updateMedia, vars{"id": "med_none", "altText": "fine"}, "NOT_FOUND id"},
		{testrig.CreatePost, vars{"text": " \n"}, "BAD_USER_INPUT text"},
		{testrig.CreatePost, vars{"text": "a\x00b"}, "BAD_USER_INPUT text"},
		{testrig.CreatePost, vars{"text": strings.Repeat("a", 1001)}, "LIMIT_EXCEEDED text"},
		{testrig.CreatePost, vars{"text": strings.Repeat("👩\u200d", 2000)}, "LIMIT_EXCEEDED text"},
		{testrig.CreatePost, vars{"text": crowd.String()}, "LIMIT_EXCEEDED text"},
		{testrig.CreatePost, vars{"text": "a", "idempotencyKey": strings.Repeat("k", 201)}, "LIMIT_EXCEEDED idempotencyKey"},
		{testrig.CreatePost, vars{"text": "a", "mediaIds": strings.Fields("a b c d e")}, "LIMIT_EXCEEDED mediaIds"},
		{testrig.CreatePost, vars{"text": "a", "mediaIds": strings.Fields("a a")}, "BAD_USER_INPUT mediaIds"},
		{testrig.CreatePost, vars{"text": "a", "replyToId": author.ID}, "NOT_FOUND replyToId"},
		{testrig.CreatePost, vars{"text": "a", "replyToId": ""}, "BAD_USER_INPUT replyToId"},
		{testrig.CreatePost, vars{"text": "a", "quoteId": ""}, "BAD_USER_INPUT quoteId"},
		{testrig.CreatePost, vars{"text": "a", "quoteId": 7}, "NOT_FOUND quoteId"},
	} {
		assert.Equal(t, bad.want, author.Refused(bad.mutation, vars{"input": bad.input}), "%.80v", bad.input)
	}

	for operation, want := range map[string]string{
		testrig.ToAccount("follow", author.ID):                              "BAD_USER_INPUT userId",
		testrig.ToAccount("block", ""):                                      "NOT_FOUND userId",
		testrig.ToPost("like", ""):                                          "NOT_FOUND postId",
		`mutation { like(postId: 7) { __typename } }`:                       "NOT_FOUND postId",
		`mutation { deletePost(id: "` + foreign + `") { deletedId } }`:      "FORBIDDEN id",
		`mutation { markNotificationsRead(upTo: "?") { unreadCount } }`:     "BAD_USER_INPUT upTo",
		`mutation { refreshSession(refreshToken: "") { accessToken } }`:     "UNAUTHENTICATED refreshToken",
		`{ homeFeed(first: 101) { liveCursor } }`:                           "LIMIT_EXCEEDED first",
		`{ homeFeed(last: -1) { liveCursor } }`:                             "BAD_USER_INPUT last",
		`{ homeFeed(first: 1, last: 1) { liveCursor } }`:                    "BAD_USER_INPUT last",
		`{ homeFeed(after: "` + author.LiveCursor() + `") { liveCursor } }`: "BAD_USER_INPUT after",
		`{ me { followers(after: "?") { __typename } } }`:                   "BAD_USER_INPUT after",
		`{ searchPosts(query: " ") { __typename } }`:                        "BAD_USER_INPUT query",
	} {
		assert.Equal(t, want, author.Refused(operation), operation)
	}

	assert.Equal(t, http.StatusBadRequest, author.Fetch(http.MethodPost, "/media", []byte("not a picture")).Status)
	assert.Equal(t, "LIMIT_EXCEEDED", author.Refused(updateProfile, vars{"input": vars{"bio": strings.Repeat("b", 1<<20)}}))
	assert.Contains(t, author.Listen("?", "kind").Message().Raw, "BAD_USER_INPUT")
	assert.JSONEq(t, before, author.Do(state).Raw)
}

func TestOddValuesAreNeverTheServersFault(t *testing.T) {
	t.Parallel()
	reader := testrig.Start(t).SignUp("reader")
	values := []any{nil, "", "\x00", "1", "webp", true, 1.5, 1e300, int64(1) << 40, []any{nil}, vars{}}

	for _, operation := range []string{
		`query($v: ID!) { node(id: $v) { id } post(id: $v) { id } media(id: $v) { id } }`,
		`query($v: String!) { user(handle: $v) { id } searchPosts(query: $v) { __typename } searchUsers(query: $v) { __typename } }`,
		`query($v: Int) { homeFeed(first: $v) { liveCursor } suggestedUsers(first: $v) { reason } }`,
		`mutation($v: Float) { setDevice(input: {pixelRatio: $v}) { sessionId } }`,
		`mutation($v: [MediaFormat!]) { setDevice(input: {formats: $v}) { sessionId } }`,
		`mutation($v: Visibility) { createPost(input: {text: "a", visibility: $v}) { post { visibility } } }`,
	} {
		for _, value := range values {
			assert.NotContains(t, string(reader.Try(operation, vars{"v": value}).Body), "INTERNAL", "%s with %#v", operation, value)
		}
	}
	for _, operation := range []string{
		`{ homeFeed(first: 99999999999999999999) { liveCursor } }`,
		`{ post(id: 99999999999999999999) { id } }`,
		`mutation { setDevice(input: {pixelRatio: 1e999}) { sessionId } }`,
		`mutation { setDevice(input: {pixelRatio: 99999999999999999999, formats: WEBP}) { sessionId } }`,
	} {
		assert.NotContains(t, string(reader.Try(operation).Body), "INTERNAL", operation)
	}
}

func TestAVisitorIsAskedToSignIn(t *testing.T) {
	t.Parallel()
	visitor := testrig.Start(t).Anonymous()

	for _, operation := range []string{
		`{ homeFeed { liveCursor } }`, `{ notifications { unreadCount } }`, `{ blockedUsers { __typename } }`, signOut, markRead,
		`mutation { createPost(input: {text: "a"}) { __typename } }`, `mutation { deletePost(id: "a") { __typename } }`,
		`mutation { updateProfile(input: {}) { __typename } }`, `mutation { updateMedia(input: {id: "a"}) { __typename } }`,
		`mutation { setDevice(input: {}) { __typename } }`,
		testrig.ToAccount("follow", "a"), testrig.ToAccount("block", "a"), testrig.ToPost("like", "a"), testrig.ToPost("undoRepost", "a"),
	} {
		assert.Equal(t, "UNAUTHENTICATED", visitor.Refused(operation), operation)
	}
	assert.Equal(t, http.StatusUnauthorized, visitor.Fetch(http.MethodPost, "/media", testrig.Photo(t, 16, 16)).Status)
	assert.Contains(t, visitor.Listen("", "kind").Message().Raw, "UNAUTHENTICATED")
	assert.JSONEq(t, `{"me": null}`, visitor.Do(whoAmI).Raw)
	assert.Equal(t, "UNAUTHENTICATED", visitor.With("Authorization", "Bearer not-a-token").Refused(whoAmI))
}
