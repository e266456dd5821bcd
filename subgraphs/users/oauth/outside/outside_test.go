package outside_test

import (
	"encoding/base64"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/auth"
	"tidings/internal/bus"
	"tidings/internal/contract"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/users"
	"tidings/subgraphs/users/oauth/outside"
	"tidings/subgraphs/users/oauth/outside/outsidetest"
	oauthsqlite "tidings/subgraphs/users/oauth/sqlite"
	"tidings/subgraphs/users/sqlite"
)

type claims = outsidetest.Claims

type rig struct {
	*outsidetest.Issuer
	t     *testing.T
	site  *outside.Issuer
	users *users.Service
	links *oauthsqlite.Store
}

func newRig(t *testing.T) rig {
	store, ids := sqlitetest.Store(t, sqlite.Open), id.NewSource(time.Now)
	r := rig{Issuer: outsidetest.Start(t), t: t, links: sqlitetest.Store(t, oauthsqlite.Open)}
	r.users = users.New(users.Deps{Store: store, Sessions: store, Bus: bus.NewLocal(), IDs: ids, Now: time.Now})
	now := time.Now() // It stands still, so the allowance of calls does not refill.
	r.site = outside.New(outside.Deps{
		URL: r.URL + "/", Audience: outsidetest.Audience, Links: r.links, Users: r.users, Index: []byte("key"), IDs: ids, Now: func() time.Time { return now },
	})
	return r
}

func (r rig) admit(token string) (auth.Viewer, error) {
	viewer, _, err := r.site.Verify(r.t.Context(), token)
	if err != nil {
		return viewer, err
	}
	return r.users.Admit(r.t.Context(), viewer)
}

func (r rig) code(token string) fault.Code {
	if _, err := r.admit(token); err != nil {
		return fault.Public(err).Code
	}
	return ""
}

func TestOnlyTheIssuersLiveTokensForThisSiteAreTaken(t *testing.T) {
	r := newRig(t)
	good := r.Token("a", claims{"aud": []string{"another", outsidetest.Audience}})
	assert.Empty(t, r.code(good))
	later := time.Now().Add(time.Hour).Unix()
	for _, bad := range []claims{
		{"aud": "another"}, {"aud": nil}, {"iss": "https://example.org"}, {"sub": ""}, {"sub": 7}, {"exp": nil}, {"iat": nil},
		{"exp": time.Now().Add(-time.Minute).Unix()}, {"nbf": later}, {"iat": later},
	} {
		assert.Equal(t, fault.Unauthenticated, r.code(r.Token("a", bad)), bad)
	}
	parts := strings.Split(good, ".")
	header := func(alg string) string { return base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"` + alg + `"}`)) }
	for _, token := range []string{
		header("none") + "." + parts[1] + ".", header("HS256") + "." + parts[1] + "." + parts[2],
		parts[0] + "." + strings.Split(r.Token("b", nil), ".")[1] + "." + parts[2], outsidetest.Start(t).Token("a", claims{"iss": r.URL}),
	} {
		assert.Equal(t, fault.Unauthenticated, r.code(token), token)
	}
}

func TestKeysAreCachedAndFollowARotation(t *testing.T) {
	r := newRig(t)
	old := r.Token("a", nil)
	r.Down.Store(true)
	assert.Equal(t, fault.Unavailable, r.code(old))
	r.Down.Store(false)
	assert.Empty(t, r.code(old))

	r.Down.Store(true)
	assert.Empty(t, r.code(old))
	r.Rotate()
	assert.Equal(t, fault.Unavailable, r.code(r.Token("a", nil)))
	r.Down.Store(false)
	assert.Empty(t, r.code(r.Token("a", nil)))
	assert.Equal(t, fault.Unauthenticated, r.code(old))

	for range 30 {
		assert.NotEmpty(t, r.code(old))
	}
	assert.EqualValues(t, 10, r.Calls.Load(), "tokens with an unknown key do not flood the issuer")
	assert.Empty(t, r.code(r.Token("a", nil)))
}

func TestAHandleComesFromTheClaims(t *testing.T) {
	r := newRig(t)
	for want, given := range map[string]claims{
		`^demo_1$`: {"preferred_username": "demo_1@example.org"}, `^DemoUser$`: {"name": " Démo\x00 User"},
		`^user$`: {"name": "デモ", "email": "private@example.org"}, `^a{30}$`: {"nickname": strings.Repeat("a", 99)},
	} {
		user := contract.Must(r.admit(r.Token("first"+want, given)))(t).UserID
		other := contract.Must(r.admit(r.Token("second"+want, given)))(t).UserID
		found := contract.Must(r.users.Read(t.Context(), []id.ID{user, other}))(t)
		assert.Regexp(t, want, found[user].Handle)
		assert.Regexp(t, `^\w{4,29}\d$`, found[other].Handle)
	}
}

func TestSuspensionAndDeletionHold(t *testing.T) {
	r, ctx := newRig(t), t.Context()
	ago := func(d time.Duration) time.Time { return time.Now().Add(-d) }
	token := r.Token("a", claims{"iat": ago(time.Hour).Unix()})
	viewer := contract.Must(r.admit(token))(t)

	require.NoError(t, r.users.SetSuspended(ctx, viewer.UserID, true))
	assert.Equal(t, fault.Unauthenticated, r.code(r.Token("a", nil)))
	require.NoError(t, r.users.SetSuspended(ctx, viewer.UserID, false))
	assert.Equal(t, viewer, contract.Must(r.admit(token))(t))

	require.NoError(t, r.users.Close(ctx, viewer, users.Proof{}))
	assert.Equal(t, fault.Unauthenticated, r.code(token))
	require.NoError(t, r.links.Erase(ctx, viewer.UserID, ago(time.Minute)))
	require.NoError(t, r.users.Forget(ctx, viewer.UserID))
	assert.Equal(t, fault.Unauthenticated, r.code(token))
	assert.Equal(t, fault.Unauthenticated, r.code(r.Token("b", claims{"iat": ago(25 * time.Hour).Unix()})), "its erasure would be forgotten by now")
	assert.Empty(t, contract.Must(r.users.Scan(ctx, "", 10))(t))

	assert.NotEqual(t, viewer, contract.Must(r.admit(r.Token("a", nil)))(t), "signing in again starts a new account")
}
