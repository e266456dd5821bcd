// Package storetest owns the contract that every store of the OAuth provider passes.
package storetest

import (
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/subgraphs/users/oauth"
)

// Run checks the contract of oauth.Store.
func Run(t *testing.T, open func(*testing.T) oauth.Store) {
	contract.Run(t, open, contract.Checks[oauth.Store]{
		"a code is redeemed by one session":           codes,
		"a key's number is taken once":                keys,
		"a subject has one account until that's gone": links,
	})
}

func at(minute int) time.Time { return time.Date(2030, 1, 1, 0, minute, 0, 7e6, time.UTC) }

// race returns the distinct results of calls that are made at once.
func race(t *testing.T, call func(key string) (id.ID, error)) []id.ID {
	results := make([]id.ID, 4)
	var racers sync.WaitGroup
	for i := range results {
		racers.Go(func() {
			var err error
			results[i], err = call(strconv.Itoa(i))
			assert.NoError(t, err)
		})
	}
	racers.Wait()
	return slices.Compact(results)
}

func codes(t *testing.T, store oauth.Store) {
	ctx := t.Context()
	code := oauth.Code{
		Hash: "h", UserID: "usr_a", Epoch: 3, ClientID: "cli_a", RedirectURI: "a.b:/c", Scope: "openid read", Challenge: "c", Nonce: "$é",
		SignedInAt: at(0), ExpiresAt: at(2),
	}
	for _, added := range []oauth.Code{code, {Hash: "h"}, {Hash: "other", UserID: "usr_b", ExpiresAt: at(5)}} {
		require.NoError(t, store.AddCode(ctx, added))
	}
	assert.Equal(t, &code, contract.Must(store.Code(ctx, "h"))(t))
	assert.Empty(t, contract.Must(store.Redeem(ctx, "unknown", "ses_a"))(t))

	holders := race(t, func(key string) (id.ID, error) { return store.Redeem(ctx, "h", id.Of(id.Session, key)) })
	assert.Equal(t, []id.ID{contract.Must(store.Code(ctx, "h"))(t).SessionID}, holders)
	assert.NotEmpty(t, holders[0])

	require.NoError(t, store.DeleteCodes(ctx, at(3)))
	assert.Nil(t, contract.Must(store.Code(ctx, "h"))(t))
	assert.NotNil(t, contract.Must(store.Code(ctx, "other"))(t))
	require.NoError(t, store.Erase(ctx, "usr_b", at(3)))
	assert.Nil(t, contract.Must(store.Code(ctx, "other"))(t))
}

func keys(t *testing.T, store oauth.Store) {
	ctx := t.Context()
	assert.Empty(t, contract.Must(store.Keys(ctx))(t))
	first, second := oauth.Key{Number: 9, From: at(1), Sealed: "a"}, oauth.Key{Number: 10, From: at(0), Sealed: "b"}
	assert.True(t, contract.Must(store.AddKey(ctx, second))(t))
	assert.True(t, contract.Must(store.AddKey(ctx, first))(t))
	assert.False(t, contract.Must(store.AddKey(ctx, oauth.Key{Number: 9, Sealed: "c"}))(t))
	assert.Equal(t, []oauth.Key{first, second}, contract.Must(store.Keys(ctx))(t))
	require.NoError(t, store.DeleteKeys(ctx, 10))
	assert.Equal(t, []oauth.Key{second}, contract.Must(store.Keys(ctx))(t))
}

func links(t *testing.T, store oauth.Store) {
	ctx := t.Context()
	link := func(user id.ID, erasedBefore time.Time) (id.ID, error) {
		if err := store.Link(ctx, "s", user, erasedBefore); err != nil {
			return "", err
		}
		return store.Linked(ctx, "s")
	}
	assert.Empty(t, contract.Must(store.Linked(ctx, "s"))(t))
	owners := race(t, func(key string) (id.ID, error) { return link(id.Of(id.User, key), at(0)) })
	require.Len(t, owners, 1)
	require.NoError(t, store.DeleteErased(ctx, at(9)))
	assert.Equal(t, owners[0], contract.Must(link("usr_late", at(9)))(t))

	require.NoError(t, store.Erase(ctx, owners[0], at(5)))
	require.NoError(t, store.DeleteErased(ctx, at(5)))
	assert.Empty(t, contract.Must(link("usr_early", at(5)))(t))
	assert.EqualValues(t, "usr_new", contract.Must(link("usr_new", at(6)))(t))

	require.NoError(t, store.Erase(ctx, "usr_new", at(7)))
	require.NoError(t, store.DeleteErased(ctx, at(8)))
	assert.EqualValues(t, "usr_last", contract.Must(link("usr_last", at(0)))(t))
}
