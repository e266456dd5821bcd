package storetest

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/internal/quota"
	"tidings/subgraphs/users/partners"
)

// RunPartners checks the contract of partners.Store.
func RunPartners(t *testing.T, open func(*testing.T) partners.Store) {
	contract.Run(t, open, contract.Checks[partners.Store]{
		"a partner keeps its name, terms and secrets":      partnerLife,
		"documents are each partner's own":                 ownDocuments,
		"a change from an old version applies nothing":     outdatedChange,
		"of changes that are each other's peers, one wins": racingChanges,
	})
}

func createPartner(t *testing.T, store partners.Store, name string, firstParty bool) partners.Partner {
	partner := partners.Partner{
		ID: id.Of(id.Client, name), Name: name, FirstParty: firstParty, Scopes: []string{"read"}, Version: 1,
		Quota: quota.Policy{Points: 1 << 39, Window: time.Hour}, Secrets: []partners.Secret{{ID: "sec_1", Hash: "first"}},
	}
	require.NoError(t, store.CreatePartner(t.Context(), partner))
	return partner
}

func apply(t *testing.T, store partners.Store, change partners.Change) bool {
	return contract.Must(store.ChangePartner(t.Context(), change))(t)
}

func partnerLife(t *testing.T, store partners.Store) {
	ctx := t.Context()
	assert.Empty(t, contract.Must(store.FirstParty(ctx))(t))
	web, acme := createPartner(t, store, "web", true), createPartner(t, store, "acme", false)
	assert.ErrorIs(t, store.CreatePartner(ctx, partners.Partner{ID: "cli_other", Name: "web"}), partners.ErrNameTaken)
	assert.Nil(t, contract.Must(store.Partner(ctx, "cli_other"))(t))
	assert.Equal(t, []partners.Partner{acme, web}, contract.Must(store.Partners(ctx))(t))
	assert.Equal(t, &web, contract.Must(store.Partner(ctx, web.ID))(t))

	web.Scopes, web.Quota = []string{"read", "search"}, quota.Policy{Points: 5, Window: time.Second}
	web.App = partners.App{Title: "Web", RedirectURIs: []string{"https://example.org/back"}, Public: true}
	web.Secrets = []partners.Secret{{ID: "sec_2", Hash: "second"}, {ID: "sec_1", Hash: "first", ExpiresAt: time.Now().UTC().Truncate(time.Millisecond)}}
	require.True(t, apply(t, store, partners.Change{Partner: web}))
	web.Version++
	assert.Equal(t, &web, contract.Must(store.Partner(ctx, web.ID))(t))
	assert.Equal(t, map[id.ID]int64{web.ID: 2}, contract.Must(store.FirstParty(ctx))(t))

	web.Secrets = nil
	require.True(t, apply(t, store, partners.Change{Partner: web}))
	assert.True(t, contract.Must(store.Partner(ctx, web.ID))(t).Revoked())
	assert.Empty(t, contract.Must(store.FirstParty(ctx))(t))
}

func ownDocuments(t *testing.T, store partners.Store) {
	ctx, a, ab := t.Context(), createPartner(t, store, "a", false), createPartner(t, store, "ab", false)
	odd, plain, other := partners.Document{ID: "$a/b.é", Text: `{ a(b: "𝄞") }`}, partners.Document{ID: "1", Name: "One", Text: "one"}, partners.Document{ID: "1", Text: "other"}
	require.True(t, apply(t, store, partners.Change{Partner: a, Add: []partners.Document{plain, odd}}))
	require.True(t, apply(t, store, partners.Change{Partner: ab, Add: []partners.Document{other}}))
	assert.Equal(t, []partners.Document{odd, plain}, contract.Must(store.Documents(ctx, a.ID))(t))

	a.Version, plain.Text = 2, "replaced"
	require.True(t, apply(t, store, partners.Change{Partner: a, Remove: []string{odd.ID, plain.ID}, Add: []partners.Document{plain}}))
	assert.Equal(t, []partners.Document{plain}, contract.Must(store.Documents(ctx, a.ID))(t))
	assert.Equal(t, []partners.Document{other}, contract.Must(store.Documents(ctx, ab.ID))(t))
}

func outdatedChange(t *testing.T, store partners.Store) {
	a, b := createPartner(t, store, "a", true), createPartner(t, store, "b", true)
	require.True(t, apply(t, store, partners.Change{Partner: b}))

	assert.False(t, apply(t, store, partners.Change{Partner: b}))
	assert.False(t, apply(t, store, partners.Change{Partner: a, Peers: []partners.Partner{b}, Add: []partners.Document{{ID: "1"}}}))

	assert.Empty(t, contract.Must(store.Documents(t.Context(), a.ID))(t))
	assert.Equal(t, map[id.ID]int64{a.ID: 1, b.ID: 2}, contract.Must(store.FirstParty(t.Context()))(t))
}

func racingChanges(t *testing.T, store partners.Store) {
	pair := []partners.Partner{createPartner(t, store, "a", true), createPartner(t, store, "b", true)}
	var won atomic.Int64
	var writers sync.WaitGroup
	for i := range 4 {
		writers.Go(func() {
			applied, err := store.ChangePartner(t.Context(), partners.Change{Partner: pair[i%2], Peers: []partners.Partner{pair[1-i%2]}})
			if assert.NoError(t, err) && applied {
				won.Add(1)
			}
		})
	}
	writers.Wait()
	assert.EqualValues(t, 1, won.Load())
}
