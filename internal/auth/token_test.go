package auth_test

import (
	"bytes"
	"net/http"
	"testing"
	"time"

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

func TestBearer(t *testing.T) {
	token, err := auth.Bearer(http.Header{"Authorization": {" bearer  abc "}})
	require.NoError(t, err)
	assert.Equal(t, "abc", token)

	_, err = auth.Bearer(http.Header{"Authorization": {"abc"}})
	assert.ErrorContains(t, err, "Bearer")
}
