package auth_test

import (
	"bytes"
	"crypto/ed25519"
	"net/http"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/auth"
	"tidings/internal/fault"
)

func TestATokenHoldsOnlyForItsKeyAndLifetime(t *testing.T) {
	now := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	clock := func() time.Time { return now }
	tokens := auth.NewTokens(bytes.Repeat([]byte{1}, 32), time.Minute, clock)
	viewer := auth.Viewer{UserID: "usr_1", SessionID: "ses_1"}
	token, expiry, err := tokens.Issue(viewer)
	require.NoError(t, err)
	assert.True(t, now.Add(time.Minute).Equal(expiry))

	verified, _, err := tokens.Verify(token)
	require.NoError(t, err)
	assert.Equal(t, viewer, verified)

	_, _, err = auth.NewTokens(bytes.Repeat([]byte{2}, 32), time.Minute, clock).Verify(token)
	assert.True(t, fault.Is(err, fault.Unauthenticated))

	now = expiry
	_, _, err = tokens.Verify(token)
	assert.ErrorContains(t, err, "expired")
}

func TestATokenWithOnlyTheFirstReleasesClaimsVerifies(t *testing.T) {
	secret := bytes.Repeat([]byte{1}, 32)
	old := jwt.NewWithClaims(jwt.SigningMethodEdDSA, jwt.MapClaims{"sub": "usr_1", "sid": "ses_1", "exp": time.Now().Add(time.Hour).Unix()})
	old.Header["typ"] = "at+jwt"
	signed, err := old.SignedString(ed25519.NewKeyFromSeed(secret))
	require.NoError(t, err)

	viewer, _, err := auth.NewTokens(secret, time.Minute, time.Now).Verify(signed)
	require.NoError(t, err)
	assert.Equal(t, auth.Viewer{UserID: "usr_1", SessionID: "ses_1"}, viewer)
}

func TestAPartnersTokenIsNoAccounts(t *testing.T) {
	tokens := auth.NewTokens(bytes.Repeat([]byte{1}, 32), time.Minute, time.Now)
	partner := auth.Viewer{ClientID: "cli_1", SessionID: "sec_1", Scope: "read search"}
	signed, _, err := tokens.IssueAs("https://example.org", partner)
	require.NoError(t, err)

	viewer, _, err := tokens.Verify(signed)
	require.NoError(t, err)
	assert.Equal(t, partner, viewer)
	assert.True(t, fault.Is(viewer.Require(), fault.Forbidden))
}

func TestBearer(t *testing.T) {
	token, err := auth.Bearer(http.Header{"Authorization": {" bearer  abc "}})
	require.NoError(t, err)
	assert.Equal(t, "abc", token)

	_, err = auth.Bearer(http.Header{"Authorization": {"abc"}})
	assert.ErrorContains(t, err, "Bearer")
}
