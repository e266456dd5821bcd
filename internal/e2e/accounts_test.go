package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/testrig"
)

const (
	signUp        = `mutation($input: SignUpInput!) { signUp(input: $input) { user { handle displayName email } } }`
	signIn        = `mutation($login: String!, $password: String!) { signIn(input: {login: $login, password: $password}) { accessToken } }`
	signOut       = `mutation { signOut { sessionId } }`
	refresh       = `mutation($token: String!) { refreshSession(refreshToken: $token) { accessToken refreshToken } }`
	updateProfile = `mutation($input: UpdateProfileInput!) { updateProfile(input: $input) { user { displayName bio } } }`
	whoAmI        = `{ me { id } }`
)

// refreshed trades a client's refresh token, and returns a client that holds the new tokens.
func refreshed(site *testrig.Site, c *testrig.Client) *testrig.Client {
	grant := site.Anonymous().Do(refresh, vars{"token": c.RefreshToken}).Get("refreshSession")
	next := c.With("Authorization", "Bearer "+grant.Get("accessToken").Str)
	next.RefreshToken = grant.Get("refreshToken").Str
	return next
}

func TestAnAccountAnswersToEverySpelling(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	visitor := site.Anonymous()
	const composed, decomposed = "caf\u00e9 au lait", "cafe\u0301 au lait"
	made := visitor.Do(signUp, vars{"input": vars{"handle": " @Author ", "password": composed, "email": "Author@example.org"}})
	assert.JSONEq(t, `{"handle": "Author", "displayName": "Author", "email": "Author@example.org"}`, made.Get("signUp.user").Raw)

	for _, spelling := range []string{"author", "@AUTHOR", "Ａｕｔｈｏｒ"} {
		assert.Equal(t, "Author", visitor.Do(`query($h: String!) { user(handle: $h) { handle } }`, vars{"h": spelling}).Get("user.handle").Str)
	}
	assert.Equal(t, "Author", site.SignIn("@AUTHOR", decomposed).Handle)
	author := site.SignIn(" author@EXAMPLE.org", composed)

	assert.Equal(t, "CONFLICT handle", visitor.Refused(signUp, vars{"input": vars{"handle": "AUTHOR", "password": testrig.Password}}))
	assert.Equal(t, "CONFLICT email", visitor.Refused(signUp, vars{"input": vars{"handle": "other", "password": testrig.Password, "email": "author@example.org"}}))

	wrong := visitor.Try(signIn, vars{"login": "author", "password": "not the password"})
	assert.Equal(t, "UNAUTHENTICATED", wrong.Get("errors.0.extensions.code").Str)
	assert.Equal(t, wrong.Body, visitor.Try(signIn, vars{"login": "nobody", "password": "not the password"}).Body)

	t.Log("only its owner sees the email address, by any route")
	const emails = `query($user: ID!, $post: ID!) {
		user(handle: "author") { email } node(id: $user) { ... on User { email } } post(id: $post) { author { email } } }`
	ids := vars{"user": author.ID, "post": author.Post("hello")}
	assert.JSONEq(t, `["Author@example.org", "Author@example.org", "Author@example.org"]`, author.Do(emails, ids).Get("@dig:email").Raw)
	assert.JSONEq(t, `[null, null, null]`, site.SignUp("reader").Do(emails, ids).Get("@dig:email").Raw)
	assert.JSONEq(t, `[null, null, null]`, visitor.Do(emails, ids).Get("@dig:email").Raw)
}

func TestARefreshCanBeRetriedButNotReplayed(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	first := site.SignUp("reader")
	refreshed(site, first) // The answer is lost.
	second := refreshed(site, first)
	third := refreshed(site, second)
	assert.NotEqual(t, second.RefreshToken, third.RefreshToken)
	assert.Equal(t, first.ID, third.Do(whoAmI).Get("me.id").Str)

	site.Advance(2 * time.Minute)

	assert.Equal(t, "UNAUTHENTICATED refreshToken", site.Anonymous().Refused(refresh, vars{"token": second.RefreshToken}))
	assert.Equal(t, "UNAUTHENTICATED", third.Refused(whoAmI), "a replay ends the login session")
	assert.Equal(t, "UNAUTHENTICATED refreshToken", site.Anonymous().Refused(refresh, vars{"token": third.RefreshToken}))
}

func TestTokensExpire(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	reader := site.SignUp("reader")

	for range 2 { // Each refresh starts the 90 days again.
		site.Advance(89 * 24 * time.Hour)
		assert.Equal(t, "UNAUTHENTICATED", reader.Refused(whoAmI))
		reader = refreshed(site, reader)
		assert.Equal(t, reader.ID, reader.Do(whoAmI).Get("me.id").Str)
	}

	site.Advance(91 * 24 * time.Hour)
	assert.Equal(t, "UNAUTHENTICATED refreshToken", site.Anonymous().Refused(refresh, vars{"token": reader.RefreshToken}))
}

func TestSigningOutEndsOneLoginSessionWithItsStreams(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	phone := site.SignUp("reader")
	laptop := site.SignIn("reader", testrig.Password)
	cursor := phone.LiveCursor()
	// Nothing that a client says of its own connection keeps it open.
	sockets := []*testrig.Stream{phone.Listen(cursor, "kind"), phone.With("Upgrade", "").Listen(cursor, "kind")}
	sources := []*eventSource{listenOverSSE(t, site, phone, cursor), listenOverSSE(t, site, phone.With("Accept", "Text/Event-Stream"), cursor)}
	other := laptop.Listen(cursor, "kind")

	phone.Do(signOut)

	for _, socket := range sockets {
		assert.Equal(t, closeForbidden, socket.Closed())
	}
	for _, source := range sources {
		source.waitForEnd()
	}
	assert.Equal(t, "UNAUTHENTICATED", phone.Refused(whoAmI))
	assert.Equal(t, "UNAUTHENTICATED refreshToken", site.Anonymous().Refused(refresh, vars{"token": phone.RefreshToken}))
	laptop.Post("still here")
	assert.Equal(t, "ADDED", other.Next().Get("kind").Str)
}

func TestAProfileEditChangesOnlyWhatItNames(t *testing.T) {
	t.Parallel()
	author := testrig.Start(t).SignUp("author")
	edit := func(input vars) string {
		return author.Do(updateProfile, vars{"input": input}).Get("updateProfile.user").Raw
	}

	assert.JSONEq(t, `{"displayName": "The Author", "bio": ""}`, edit(vars{"displayName": " The\nAuthor "}))
	assert.JSONEq(t, `{"displayName": "The Author", "bio": "one\ntwo"}`, edit(vars{"bio": "one\ntwo"}))
	assert.JSONEq(t, `{"displayName": "author", "bio": "one\ntwo"}`, edit(vars{"displayName": nil}))
	assert.JSONEq(t, `{"displayName": "author", "bio": ""}`, edit(vars{"bio": nil}))
}

func TestEachCallerHasARateLimitOfTheirOwn(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t, "--no-rate-limits=false", "--rate-limit-anonymous=2", "--rate-limit-account=2")
	busy, quiet := site.SignUp("busy"), site.SignUp("quiet")

	for _, caller := range []*testrig.Client{site.Anonymous(), busy} {
		var response testrig.Response
		testrig.Until(t, "the caller is limited", func() bool {
			response = caller.Try(whoAmI)
			return response.Status != http.StatusOK
		})
		require.Equal(t, http.StatusTooManyRequests, response.Status)
		assert.Equal(t, "RATE_LIMITED", response.Get("errors.0.extensions.code").Str)
		assert.NotEmpty(t, response.Header.Get("Retry-After"))
	}
	quiet.Do(whoAmI)

	site.Advance(time.Minute)
	busy.Do(whoAmI)

	t.Log("each field of a mutation counts, and one that is over the limit does nothing")
	var many strings.Builder
	for i := range 20 {
		fmt.Fprintf(&many, `post%d: createPost(input: {text: "a"}) { __typename } `, i)
	}
	assert.Equal(t, "RATE_LIMITED", quiet.Refused("mutation {"+many.String()+"}"))
	site.Advance(time.Minute)
	assert.Empty(t, listed(quiet, ownPosts))
}
