package e2e

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"golang.org/x/oauth2"

	"tidings/internal/testrig"
)

func TestClientCredentials(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	op, nobody := operate(t, site), site.Anonymous()
	site.SignUp("ada")
	acme := op.add("acme", vars{"profile": profileQuery, "find": searchQuery}, "--scope=read,search")
	client, secret := gjson.Get(acme, "clientId").Str, gjson.Get(acme, "clientSecret").Str

	t.Log("discovery leads to a token, and to the key that verifies it")
	discovery := nobody.Fetch(http.MethodGet, "/.well-known/openid-configuration", nil)
	assert.Equal(t, discovery.Body, nobody.Fetch(http.MethodGet, "/.well-known/oauth-authorization-server", nil).Body)
	assert.Equal(t, site.URL, discovery.Get("issuer").Str)
	token, err := site.Token(acme, oauth2.AuthStyleInParams)
	require.NoError(t, err)
	assert.Equal(t, "read search", token.Extra("scope"))
	var keys jose.JSONWebKeySet
	require.NoError(t, json.Unmarshal(nobody.Fetch(http.MethodGet, discovery.Get("jwks_uri").Str, nil).Body, &keys))
	parsed, err := jwt.ParseSigned(token.AccessToken, []jose.SignatureAlgorithm{jose.EdDSA})
	require.NoError(t, err)
	var claims jwt.Claims
	require.NoError(t, parsed.Claims(keys, &claims))
	assert.NoError(t, claims.Validate(jwt.Expected{Issuer: site.URL, Subject: client, AnyAudience: []string{site.URL}}))

	t.Log("errors are the standard ones")
	const grant = "grant_type=client_credentials"
	login := "&client_id=" + client + "&client_secret="
	for form, want := range map[string]string{
		grant + login + "wrong":                     "401 invalid_client",
		grant + login:                               "401 invalid_client",
		grant + "&client_id=x&client_secret=y":      "401 invalid_client",
		grant:                                       "401 invalid_client",
		grant + login + secret + "&scope=admin":     "400 invalid_scope",
		"grant_type=password" + login + secret:      "400 unsupported_grant_type",
		"grant_type=refresh_token" + login + secret: "400 unauthorized_client",
		login + secret:                              "400 invalid_request",
		grant + login + strings.Repeat("x", 1<<15):  "400 invalid_request",
	} {
		answer := nobody.With("Content-Type", "application/x-www-form-urlencoded").Fetch(http.MethodPost, "/oauth/token", []byte(form))
		assert.Equal(t, want, statusAnd(answer, answer.Get("error").Str), "%.100s", form)
		assert.Equal(t, answer.Status == http.StatusUnauthorized, answer.Header.Get("WWW-Authenticate") != "")
		assert.Equal(t, "no-store", answer.Header.Get("Cache-Control"))
	}
	assert.Equal(t, "invalid_request", nobody.Fetch(http.MethodPost, "/oauth/token?"+grant+login+secret, nil).Get("error").Str)

	t.Log("a token has the scopes that it asked for, while its partner has them")
	wide, narrow := site.Partner(acme), site.Partner(acme, "search")
	assert.Equal(t, searchData, outcome(narrow.Request(byID("find"))))
	assert.Equal(t, "FORBIDDEN", outcome(narrow.Request(byID("profile"))))
	assert.Equal(t, profileData, outcome(wide.Request(byID("profile"))))
	op.do("update", "acme", "--scope=search")
	awaitOutcome(t, wide, byID("profile"), "FORBIDDEN")

	site.Advance(time.Hour)
	assert.Contains(t, wide.Request(byID("find")).Get("errors.0.message").Str, "expired: get another from the token endpoint")
}

func TestRotatingAndRevoking(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	op := operate(t, site)
	refused := func(credentials string) {
		t.Helper()
		_, err := site.Token(credentials, oauth2.AuthStyleInHeader)
		assert.ErrorContains(t, err, "invalid_client")
	}
	connect := func(credentials string) (*testrig.Client, *testrig.Stream) {
		c := site.Partner(credentials)
		awaitOutcome(t, c, byID("1"), searchData)
		return c, c.Subscribe(searchQuery)
	}
	first := op.add("acme", vars{"1": searchQuery})

	second := op.do("rotate", "acme", "--grace=5m")
	old, _ := connect(first)
	site.Advance(6 * time.Minute)
	refused(first)
	awaitOutcome(t, old, byID("1"), "UNAUTHENTICATED")

	old, socket := connect(second)
	third := op.do("rotate", "acme")
	refused(second)
	assert.Equal(t, 4403, socket.Closed())
	assert.Equal(t, "UNAUTHENTICATED", outcome(old.Request(byID("1"))))

	old, socket = connect(third)
	op.do("revoke", "acme")
	refused(third)
	assert.Equal(t, 4403, socket.Closed())
	assert.Equal(t, "UNAUTHENTICATED", outcome(old.Request(byID("1"))))
	assert.Contains(t, op.refused("rotate", "acme"), "has been revoked")
	assert.Regexp(t, `acme +cli_\w+ +partner +revoked`, op.do("list"))
}

func TestRateLimitsCountAPartnerAsItself(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t, "--no-rate-limits=false", "--rate-limit-anonymous=2", "--rate-limit-account=3", "--rate-limit-streams=1")
	op := operate(t, site)
	acme, other := op.add("acme", vars{"1": searchQuery}), op.add("other", vars{"1": searchQuery})
	one, two := site.Partner(acme), site.Partner(other)

	testrig.Until(t, "the token endpoint refuses", func() bool {
		answer := site.Anonymous().Fetch(http.MethodPost, "/oauth/token", nil)
		return answer.Status == http.StatusTooManyRequests && answer.Header.Get("Retry-After") != ""
	})
	awaitOutcome(t, one, byID("1"), "RATE_LIMITED")
	one.Subscribe(searchQuery)
	assert.Equal(t, "next", two.Subscribe(searchQuery).Message().Get("type").Str)
	site.Anonymous().Do(searchQuery)
}
