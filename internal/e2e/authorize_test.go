package e2e

import (
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"golang.org/x/oauth2"

	"tidings/internal/contract"
	"tidings/internal/stacktest"
	"tidings/internal/testrig"
)

const (
	appRedirect = "https://app.example.org/back"
	appVerifier = "a-verifier-of-the-forty-three-characters-it-needs"
	everyScope  = "openid profile email offline_access read write follow notifications"
)

// oauthApp is a registered app, and the site that it calls.
type oauthApp struct {
	t           *testing.T
	site        *testrig.Site
	credentials string
}

func registerApp(t *testing.T, site *testrig.Site, name string, flags ...string) oauthApp {
	return oauthApp{t, site, operate(t, site).do(append([]string{"create", name, "--redirect-uri", appRedirect, "--scope", everyScope}, flags...)...)}
}

func formOf(usual url.Values, changes []string) string {
	for change := range slices.Chunk(changes, 2) {
		usual.Set(change[0], change[1])
	}
	return usual.Encode()
}

// request returns the path of an authorization request, with some parameters changed.
func (a oauthApp) request(changes ...string) string {
	return "/oauth/authorize?" + formOf(url.Values{
		"client_id": {gjson.Get(a.credentials, "clientId").Str}, "redirect_uri": {appRedirect}, "response_type": {"code"}, "scope": {everyScope},
		"state": {"a b&c"}, "code_challenge": {oauth2.S256ChallengeFromVerifier(appVerifier)}, "code_challenge_method": {"S256"},
	}, changes)
}

func (a oauthApp) code(handle, scope string) string {
	a.t.Helper()
	return a.site.Visit(a.request("scope", scope, "prompt", "consent")).Submit("login", handle, "password", testrig.Password).Submit("allow", "").Back().Get("code")
}

// post is safe in any goroutine.
func (a oauthApp) post(path string, fields ...string) testrig.Response {
	form := formOf(url.Values{"client_id": {gjson.Get(a.credentials, "clientId").Str}, "client_secret": {gjson.Get(a.credentials, "clientSecret").Str}}, fields)
	answer, err := a.site.Anonymous().With("Content-Type", "application/x-www-form-urlencoded").Send(http.MethodPost, path, []byte(form))
	assert.NoError(a.t, err)
	return answer
}

func (a oauthApp) trade(code string, changes ...string) testrig.Response {
	return a.post("/oauth/token", append([]string{"grant_type", "authorization_code", "code", code, "redirect_uri", appRedirect, "code_verifier", appVerifier}, changes...)...)
}

func (a oauthApp) renew(tokens testrig.Response, changes ...string) testrig.Response {
	return a.post("/oauth/token", append([]string{"grant_type", "refresh_token", "refresh_token", tokens.Get("refresh_token").Str}, changes...)...)
}

func (a oauthApp) with(tokens testrig.Response) *testrig.Client {
	a.t.Helper()
	require.Equal(a.t, http.StatusOK, tokens.Status, "%s", tokens.Body)
	return a.site.Anonymous().With("Authorization", "Bearer "+tokens.Get("access_token").Str)
}

func (a oauthApp) as(handle, scope string) *testrig.Client {
	a.t.Helper()
	return a.with(a.trade(a.code(handle, scope)))
}

func oauthError(r testrig.Response) string { return statusAnd(r, r.Get("error").Str) }

func userInfo(c *testrig.Client) testrig.Response {
	return c.Fetch(http.MethodGet, "/oauth/userinfo", nil)
}

func TestOpenIDClientWorksWithTheProvider(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	signUpWithEmail(site, "reader", "reader@example.org")
	web, phone := registerApp(t, site, "web"), registerApp(t, site, "phone", "--public", "--redirect-uri=org.example.app:/back")

	output, err := testrig.RunTool(t, "clients/openid.js", append([]string{
		site.URL, testrig.Password, web.credentials, phone.credentials, string(binary(t)), "oauth", "rotate-keys", "--after=0s",
	}, site.Flags...)...)

	require.NoError(t, err, output)
}

func TestBadAuthorizationRequestsAreRefused(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	app := registerApp(t, site, "app", "--redirect-uri="+appRedirect+"?a=1,2")

	for _, change := range [][]string{{"client_id", "cli_none"}, {"client_id", ""}, {"redirect_uri", appRedirect + "/"}, {"redirect_uri", ""}} {
		page := site.Visit(app.request(change...))
		assert.Equal(t, http.StatusBadRequest, page.Status, "the browser is sent nowhere")
		assert.Contains(t, page.Alert(), change[0])
	}
	for change, want := range map[[2]string]string{
		{"code_challenge", ""}: "invalid_request", {"code_challenge_method", "plain"}: "invalid_request", {"code_challenge_method", ""}: "invalid_request",
		{"response_type", "token"}: "unsupported_response_type", {"response_mode", "fragment"}: "invalid_request", {"scope", "search"}: "invalid_scope",
		{"prompt", "none"}: "login_required", {"prompt", "none login"}: "invalid_request", {"max_age", "-1"}: "invalid_request", {"nonce", "\xff"}: "invalid_request",
		{"request", "a.b.c"}: "request_not_supported", {"request_uri", appRedirect}: "request_uri_not_supported",
	} {
		back := site.Visit(app.request(change[:]...)).Back()
		assert.Equal(t, []string{want, "a b&c", site.URL}, []string{back.Get("error"), back.Get("state"), back.Get("iss")}, change)
	}
	twice := site.Visit(app.request("redirect_uri", appRedirect+"?a=1,2") + "&scope=read").Back()
	assert.Equal(t, "invalid_request 1,2", twice.Get("error")+" "+twice.Get("a"))

	operate(t, site).do("update", "app", "--scope=read")
	testrig.Until(t, "a scope that the app has lost is refused", func() bool { return site.Visit(app.request()).Status == http.StatusSeeOther })
	operate(t, site).do("update", "app", "--redirect-uri=")
	testrig.Until(t, "it has no redirect", func() bool { return site.Visit(app.request()).Status == http.StatusBadRequest })
}

func TestACodeWorksOnceForWhoeverAskedForIt(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	ada, app, other := site.SignUp("ada"), registerApp(t, site, "app"), registerApp(t, site, "other", "--public")
	const refused = "400 invalid_grant"

	code := app.code("ada", everyScope)
	for _, change := range [][]string{{"code_verifier", ""}, {"code_verifier", appVerifier + "x"}, {"redirect_uri", appRedirect + "x"}, {"code", "x"}} {
		assert.Equal(t, refused, oauthError(app.trade(code, change...)), change)
	}
	assert.Equal(t, refused, oauthError(other.trade(code)))
	assert.Equal(t, "401 invalid_client", oauthError(app.trade(code, "client_secret", "")))
	tokens := app.trade(code)
	assert.Equal(t, refused, oauthError(other.renew(tokens)))
	assert.Equal(t, refused, oauthError(other.post("/oauth/revoke", "token", tokens.Get("refresh_token").Str)))
	assert.Contains(t, site.Anonymous().Refused(refresh, vars{"token": tokens.Get("refresh_token").Str}), "UNAUTHENTICATED")
	assert.Equal(t, "UNAUTHENTICATED", ada.With("Authorization", "Bearer "+tokens.Get("id_token").Str).Refused(whoAmI))
	assert.Equal(t, ada.ID, userInfo(app.with(tokens)).Get("sub").Str)

	t.Log("a second use ends what the first gave, even in a race")
	assert.Equal(t, refused, oauthError(app.trade(code)))
	assert.Equal(t, "401 invalid_token", oauthError(userInfo(app.with(tokens))))
	assert.Equal(t, refused, oauthError(app.renew(tokens)))
	code = app.code("ada", everyScope)
	var racers sync.WaitGroup
	for range 4 {
		racers.Go(func() { app.trade(code) })
	}
	racers.Wait()
	const sessions = `{ sessions { edges { node { id name } } } }`
	assert.Len(t, ada.Do(sessions).Get("sessions.edges").Array(), 1)

	t.Log("a code expires, and a grant without offline access lasts as long as its token")
	code = app.code("ada", "read")
	assert.Equal(t, "403 insufficient_scope", oauthError(userInfo(app.as("ada", "read"))))
	site.Advance(16 * time.Minute)
	assert.Equal(t, refused, oauthError(app.trade(code)))
	ada = refreshed(site, ada)
	assert.Len(t, ada.Do(sessions).Get("sessions.edges").Array(), 1)

	t.Log("a code does not outlive a change of password")
	code = app.code("ada", "read")
	ada.Do(changePassword, vars{"old": testrig.Password, "new": newPassword})
	assert.Equal(t, refused, oauthError(app.trade(code)))
}

func TestAFormBelongsToItsBrowserAndToNoNode(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	site.SignUp("ada")
	app := registerApp(t, site, "app", "--first-party")
	login := []string{"login", " Ada ", "password", testrig.Password}
	page, stranger := site.Visit(app.request("prompt", "consent")), site.Visit(app.request())
	for header, want := range map[string]string{
		"Content-Security-Policy": "default-src 'none'.*frame-ancestors 'none'", "Cache-Control": "no-store", "Referrer-Policy": "no-referrer", "Set-Cookie": "HttpOnly; SameSite=Lax",
	} {
		assert.Regexp(t, want, page.Header.Get(header))
	}
	assert.Equal(t, http.StatusForbidden, stranger.Submit(append(login, "state", page.State())...).Status)
	assert.NotEmpty(t, stranger.Submit(login...).Back().Get("code"), "a first-party app needs no consent")

	consent := page.Submit(login...)
	assert.Equal(t, http.StatusForbidden, consent.Submit("allow", "", "state", page.State()).Status, "the login cannot be skipped")
	site.Restart()
	elsewhere := *consent
	if stacktest.Enabled() { // Only the servers can be shared by two gateways.
		second := binary(t).Spawn(t, append([]string{"serve"}, site.Flags...)...)
		elsewhere.URL = contract.Must(url.Parse(second.URL + consent.URL.Path))(t)
	}
	code := elsewhere.Submit("allow", "").Back().Get("code")
	assert.Equal(t, code, consent.Submit("allow", "").Back().Get("code"), "a double click")
	app.with(app.trade(code)).Do(whoAmI)
	site.Advance(11 * time.Minute)
	assert.Contains(t, consent.Submit("allow", "").Alert(), "expired")

	site.Restart("--no-rate-limits=false", "--rate-limit-anonymous=2")
	testrig.Until(t, "posts are limited", func() bool { return consent.Submit().Status == http.StatusTooManyRequests })
}

func TestAKeyIsPublishedBeforeItSignsAndAfter(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	site.SignUp("ada")
	app := registerApp(t, site, "app")
	sign := func() *jwt.JSONWebToken {
		return contract.Must(jwt.ParseSigned(app.trade(app.code("ada", "openid")).Get("id_token").Str, []jose.SignatureAlgorithm{jose.RS256}))(t)
	}
	published := func() (keys jose.JSONWebKeySet) {
		body := site.Anonymous().Fetch(http.MethodGet, "/oauth/keys", nil).Body
		require.NotContains(t, string(body), `"d":`)
		require.NoError(t, json.Unmarshal(body, &keys))
		return keys
	}
	rotate := func(flags string) {
		_, problems, err := command(t, site.Flags, strings.Fields("oauth rotate-keys "+flags)...)
		require.NoError(t, err, problems)
	}
	first := sign()

	rotate("")
	early := published()
	assert.Equal(t, first.Headers, sign().Headers)
	site.Advance(61 * time.Minute)
	second := sign()
	assert.NotEqual(t, first.Headers, second.Headers)
	assert.NoError(t, second.Claims(early))
	assert.NoError(t, first.Claims(published()))
	site.Advance(time.Hour)
	assert.Error(t, first.Claims(published()))

	rotate("--revoke")
	assert.Error(t, second.Claims(published()))
	assert.NoError(t, sign().Claims(published()))
}
