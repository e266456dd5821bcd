package storetest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/device"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/subgraphs/users"
)

// RunSessions checks the contract of users.SessionStore.
func RunSessions(t *testing.T, open func(*testing.T) users.SessionStore) {
	contract.Run(t, open, contract.Checks[users.SessionStore]{
		"a session keeps its device until it is deleted": sessionLife,
		"a refresh token rotates only from its hash":     rotation,
		"expired sessions are deleted":                   expiry,
		"an account's sessions are listed newest first":  listedSessions,
	})
}

func createSession(t *testing.T, store users.SessionStore, sessionID id.ID, lifetime time.Duration) users.Session {
	now := time.Now().UTC().Truncate(time.Millisecond)
	session := users.Session{
		ID: sessionID, UserID: "usr_1", Epoch: 2, Name: "Phone", ClientID: "cli_1", Scope: "read",
		Refresh: users.Refresh{Hash: "first", RotatedAt: now, ExpiresAt: now.Add(lifetime)},
	}
	require.NoError(t, store.CreateSession(t.Context(), session))
	require.Equal(t, &session, contract.Must(store.Session(t.Context(), sessionID))(t))
	return session
}

func sessionLife(t *testing.T, store users.SessionStore) {
	ctx, session := t.Context(), createSession(t, store, "ses_1", time.Hour)

	session.Device = device.Device{ViewportWidth: new(360), SaveData: new(false), Formats: []device.Format{device.WebP}}
	require.NoError(t, store.SetDevice(ctx, session.ID, session.Device))
	session.Resume = `{"cursor": "$東"}`
	require.NoError(t, store.SetResume(ctx, session.ID, session.Resume))
	assert.Equal(t, &session, contract.Must(store.Session(ctx, session.ID))(t))

	require.NoError(t, store.DeleteSession(ctx, session.ID))
	require.NoError(t, store.DeleteSession(ctx, session.ID))
	require.NoError(t, store.SetDevice(ctx, session.ID, session.Device))
	assert.Nil(t, contract.Must(store.Session(ctx, session.ID))(t))
}

func rotation(t *testing.T, store users.SessionStore) {
	ctx, session := t.Context(), createSession(t, store, "ses_1", time.Hour)
	first := session.Refresh
	session.Refresh = users.Refresh{Hash: "second", PreviousHash: "first", RotatedAt: first.RotatedAt.Add(time.Second), ExpiresAt: first.ExpiresAt.Add(time.Hour)}

	assert.True(t, contract.Must(store.Rotate(ctx, session.ID, "first", session.Refresh))(t))
	assert.False(t, contract.Must(store.Rotate(ctx, session.ID, "first", first))(t))

	assert.Equal(t, &session, contract.Must(store.Session(ctx, session.ID))(t))
}

func expiry(t *testing.T, store users.SessionStore) {
	ctx := t.Context()
	short, long := createSession(t, store, "ses_1", time.Hour), createSession(t, store, "ses_2", 3*time.Hour)

	require.NoError(t, store.DeleteExpired(ctx, time.Now().Add(2*time.Hour)))

	assert.Nil(t, contract.Must(store.Session(ctx, short.ID))(t))
	assert.NotNil(t, contract.Must(store.Session(ctx, long.ID))(t))
}

func listedSessions(t *testing.T, store users.SessionStore) {
	a, c, b := createSession(t, store, "ses_1", time.Hour), createSession(t, store, "ses_3", time.Hour), createSession(t, store, "ses_2", time.Hour)

	assert.Equal(t, []users.Session{c, b}, contract.Must(store.SessionsOf(t.Context(), page.Query{Owner: "usr_1", Limit: 2}))(t))
	assert.Equal(t, []users.Session{a}, contract.Must(store.SessionsOf(t.Context(), page.Query{Owner: "usr_1", After: "ses_2", Limit: 2}))(t))
	assert.Empty(t, contract.Must(store.SessionsOf(t.Context(), page.Query{Owner: "usr_2", Limit: 2}))(t))
}
