// Package storetest owns the contract that every resume.Store passes.
package storetest

import (
	"context"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/auth"
	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/subgraphs/users/resume"
)

// Run checks an empty store, under the service's rules.
func Run(t *testing.T, store resume.Store) {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	s := resume.Service{Store: store, Now: func() time.Time { now = now.Add(time.Second); return now }}
	as := func(account, app id.ID) context.Context {
		return auth.With(t.Context(), auth.Viewer{UserID: account, ClientID: app})
	}
	take := func(ctx context.Context, client, holder string) string {
		return contract.Must(s.Take(ctx, client, holder))(t)
	}
	save := func(ctx context.Context, client, holder, state string) bool {
		return contract.Must(s.Save(ctx, client, holder, state))(t)
	}
	const client, state = `$東/"`, `{"cursor":"$1"}`
	ada, app, partner := as("ada", ""), as("ada", "app"), as("", "app")

	assert.False(t, save(ada, client, "a", state), "a save makes no session")
	for _, owner := range []context.Context{ada, app, partner} {
		assert.Empty(t, take(owner, client, "a"))
		assert.True(t, save(owner, client, "a", state))
	}
	assert.Equal(t, state, take(ada, client, "b"))
	assert.False(t, save(ada, client, "a", "{}"), "the last holder is shut out")
	assert.True(t, save(ada, client, "b", state), "even with nothing new")

	listed := contract.Must(store.Of(t.Context(), "ada"))(t)
	require.Len(t, listed, 2)
	assert.Equal(t, resume.Key{Owner: resume.Owner{Account: "ada", App: "app"}, Client: client}, listed[1].Key)
	assert.Equal(t, state, listed[0].State)
	assert.True(t, now.Equal(listed[0].Used))

	require.NoError(t, s.Drop(app, client))
	assert.Empty(t, take(app, client, "c"))
	require.NoError(t, store.Erase(t.Context(), "ada"))
	assert.Empty(t, contract.Must(store.Of(t.Context(), "ada"))(t))

	for n := range 3 {
		take(ada, strconv.Itoa(n), "d")
	}
	require.NoError(t, store.Trim(t.Context(), resume.Owner{Account: "ada"}, 2))
	assert.False(t, save(ada, "0", "d", state), "the least recently used has gone")
	assert.True(t, save(ada, "1", "d", state))
	assert.Equal(t, state, take(partner, client, "e"), "and nobody else's")

	now = now.Add(resume.Lifetime)
	assert.Empty(t, take(partner, client, "f"))
	assert.Empty(t, contract.Must(store.Of(t.Context(), "ada"))(t))
}
