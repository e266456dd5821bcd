// Package storetest owns the contracts that every back end of the users subgraph passes.
package storetest

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/events/eventstest"
	"tidings/internal/id"
	"tidings/subgraphs/users"
)

// Store is a users.Store with its outbox.
type Store interface {
	users.Store
	events.Outbox
}

// RunStore checks the contract of users.Store.
func RunStore(t *testing.T, open func(*testing.T) Store) {
	contract.Run(t, open, contract.Checks[Store]{
		"an account is found by id, handle and email":    found,
		"a taken handle or email is refused":             taken,
		"one of several racing for a handle gets it":     racing,
		"an import skips the accounts that exist":        imported,
		"a profile change sets only the fields it names": updated,
		"an account is saved only from its version":      saved,
		"an email key has one owner":                     rekeyed,
		"values under another key are listed":            stale,
		"a closed account is listed until it is deleted": closed,
	})
}

func registration(ids *id.Source, handle, email string) users.Registration {
	user := users.User{ID: ids.New(id.User), Handle: handle, DisplayName: "Demo " + handle, StoredEmail: email}
	return users.Registration{
		Account:   users.Account{User: user, EmailKey: email, PasswordHash: "hash of " + handle},
		HandleKey: handle, Events: []events.Event{events.New(ids, events.UserChanged{UserID: user.ID})},
	}
}

func found(t *testing.T, store Store) {
	ctx, account := t.Context(), registration(id.NewSource(time.Now), "a", "a@example.org")
	require.NoError(t, store.Create(ctx, account))

	want := account.User
	want.Version = 1
	assert.Equal(t, map[id.ID]*users.User{want.ID: &want}, contract.Must(store.Users(ctx, []id.ID{"usr_none", want.ID}))(t))
	assert.Empty(t, contract.Must(store.Users(ctx, nil))(t))
	assert.Equal(t, map[string]id.ID{"a": want.ID}, contract.Must(store.Resolve(ctx, []string{"a", "b", "a@example.org"}))(t))
	assert.Equal(t, map[string]id.ID{"a": want.ID, "a@example.org": want.ID}, contract.Must(store.Owners(ctx, []string{"a", "b", "a@example.org"}))(t))
	assert.Equal(t, "hash of a", contract.Must(store.Account(ctx, want.ID))(t).PasswordHash)
	assert.Nil(t, contract.Must(store.Account(ctx, ""))(t))
	assert.Len(t, store.Committed(), 1)
	assert.Equal(t, []events.Event{account.Events[0].At(1)}, eventstest.Drain(t, store))
	assert.Empty(t, eventstest.Drain(t, store))
}

func taken(t *testing.T, store Store) {
	ctx, ids := t.Context(), id.NewSource(time.Now)
	require.NoError(t, store.Create(ctx, registration(ids, "a", "a@example.org")))
	require.NoError(t, store.Create(ctx, registration(ids, "b", "")))
	require.NoError(t, store.Create(ctx, registration(ids, "c", "")), "having no email is no clash")

	require.ErrorIs(t, store.Create(ctx, registration(ids, "a", "other@example.org")), users.ErrHandleTaken)
	require.ErrorIs(t, store.Create(ctx, registration(ids, "d", "a@example.org")), users.ErrEmailTaken)

	assert.Len(t, eventstest.Drain(t, store), 3)
	assert.Empty(t, contract.Must(store.Owners(ctx, []string{"d", "other@example.org", ""}))(t))
}

func racing(t *testing.T, store Store) {
	ids := id.NewSource(time.Now)
	var racers sync.WaitGroup
	var winners atomic.Int64
	for range 8 {
		racers.Go(func() {
			if err := store.Create(t.Context(), registration(ids, "a", "")); err == nil {
				winners.Add(1)
			} else {
				assert.ErrorIs(t, err, users.ErrHandleTaken)
			}
		})
	}
	racers.Wait()
	assert.EqualValues(t, 1, winners.Load())
	assert.Len(t, eventstest.Drain(t, store), 1)
}

func imported(t *testing.T, store Store) {
	ctx, ids := t.Context(), id.NewSource(time.Now)
	a, b, c := registration(ids, "a", ""), registration(ids, "b", ""), registration(ids, "c", "")
	require.NoError(t, store.Create(ctx, a))

	assert.Equal(t, 2, contract.Must(store.CreateMissing(ctx, []users.Registration{b, registration(ids, "a", ""), c}))(t))

	assert.Equal(t, []events.Event{a.Events[0].At(1), b.Events[0].At(1), c.Events[0].At(1)}, eventstest.Drain(t, store))
	assert.Equal(t, []id.ID{a.ID, b.ID}, contract.Must(store.Scan(ctx, "", 2))(t))
	assert.Equal(t, []id.ID{c.ID}, contract.Must(store.Scan(ctx, b.ID, 2))(t))
}

func updated(t *testing.T, store Store) {
	ctx, ids := t.Context(), id.NewSource(time.Now)
	account := registration(ids, "a", "")
	user := account.ID
	require.NoError(t, store.Create(ctx, account))
	update := func(change users.ProfileChange) events.Event {
		event := events.New(ids, events.UserChanged{UserID: user})
		require.NoError(t, store.UpdateProfile(ctx, user, change, event))
		return event
	}

	second := update(users.ProfileChange{Bio: new("$set 東京"), AvatarID: new(id.ID("med_1")), Private: new(true)})
	third := update(users.ProfileChange{AvatarID: new(id.ID(""))})

	assert.Equal(t, &users.User{ID: user, Handle: "a", DisplayName: "Demo a", Bio: "$set 東京", Private: true, Version: 3},
		contract.Must(store.Users(ctx, []id.ID{user}))(t)[user])
	assert.Equal(t, []events.Event{account.Events[0].At(1), second.At(2), third.At(3)}, eventstest.Drain(t, store))
	update(users.ProfileChange{Private: new(false)})
	assert.False(t, contract.Must(store.Users(ctx, []id.ID{user}))(t)[user].Private)
}
