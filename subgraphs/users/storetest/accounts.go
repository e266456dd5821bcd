package storetest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/auth"
	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/events/eventstest"
	"tidings/internal/id"
	"tidings/subgraphs/users"
)

func created(t *testing.T, store Store, handle, email string) users.Account {
	r := registration(id.NewSource(time.Now), handle, email)
	require.NoError(t, store.Create(t.Context(), r))
	eventstest.Drain(t, store)
	return *contract.Must(store.Account(t.Context(), r.ID))(t)
}

func saved(t *testing.T, store Store) {
	ctx, ids, account := t.Context(), id.NewSource(time.Now), created(t, store, "a", "")
	account.AvatarID, account.EmailVerified, account.TwoFactor, account.Role, account.Standing, account.Epoch = "med_1", true, true, auth.Admin, users.Suspended, 3
	account.PasswordHash, account.MailedAt = "another", time.Now().UTC().Truncate(time.Millisecond)
	account.Factor = users.Factor{Secret: "sealed", LastStep: 7, Recovery: []string{"x", "y"}}
	first, second := events.New(ids, events.UserChanged{UserID: account.ID}), events.New(ids, events.AccountClosed{UserID: account.ID})

	assert.True(t, contract.Must(store.Save(ctx, account, first, second))(t))
	assert.False(t, contract.Must(store.Save(ctx, account, first))(t))

	account.Version = 2
	assert.Equal(t, &account, contract.Must(store.Account(ctx, account.ID))(t))
	assert.Equal(t, &account.User, contract.Must(store.Users(ctx, []id.ID{account.ID}))(t)[account.ID])
	assert.Equal(t, []events.Event{first.At(2), second.At(2)}, eventstest.Drain(t, store))
}

func rekeyed(t *testing.T, store Store) {
	ctx, a, b := t.Context(), created(t, store, "a", "@a"), created(t, store, "b", "@b")
	a.EmailKey = "@b"
	_, err := store.Save(ctx, a)
	require.ErrorIs(t, err, users.ErrEmailTaken)

	b.EmailKey, b.StoredEmail = "", ""
	require.True(t, contract.Must(store.Save(ctx, b))(t))
	require.True(t, contract.Must(store.Save(ctx, a))(t))
	assert.Equal(t, map[string]id.ID{"@b": a.ID, "b": b.ID}, contract.Must(store.Owners(ctx, []string{"@a", "@b", "b", ""}))(t))
}

func stale(t *testing.T, store Store) {
	created(t, store, "none", "")
	created(t, store, "current", "sealed:1:1:z_-")
	factor := created(t, store, "factor", "sealed:1:1:A")
	factor.Factor.Secret = "sealed:1:0:A"
	require.True(t, contract.Must(store.Save(t.Context(), factor))(t))
	want := []id.ID{factor.ID, created(t, store, "a", "a@example.org").ID, created(t, store, "z", "東@example.org").ID, created(t, store, "ten", "sealed:1:10:A").ID}

	assert.ElementsMatch(t, want, contract.Must(store.Stale(t.Context(), "sealed:1:1:", 10))(t))
	assert.Len(t, contract.Must(store.Stale(t.Context(), "sealed:1:1:", 1))(t), 1)
}

func closed(t *testing.T, store Store) {
	ctx, account := t.Context(), created(t, store, "a", "@a")
	created(t, store, "b", "")
	account.Standing = users.Closing
	require.True(t, contract.Must(store.Save(ctx, account))(t))
	assert.Equal(t, []id.ID{account.ID}, contract.Must(store.Closing(ctx, 10))(t))

	require.NoError(t, store.Delete(ctx, account.ID))
	require.NoError(t, store.Delete(ctx, account.ID))

	assert.Empty(t, contract.Must(store.Closing(ctx, 10))(t))
	assert.Empty(t, contract.Must(store.Users(ctx, []id.ID{account.ID}))(t))
	created(t, store, "a", "@a")
}
