package partners_test

import (
	"crypto/sha256"
	"fmt"
	"log/slog"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/auth"
	"tidings/internal/bus"
	"tidings/internal/contract"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/quota"
	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/users/partners"
	"tidings/subgraphs/users/sqlite"
)

type rig struct {
	*partners.Service
	t *testing.T
}

func newRig(t *testing.T) rig {
	store := sqlitetest.Store(t, sqlite.Open)
	return rig{partners.New(partners.Deps{
		Store: store, Usage: store, Ledger: quota.NewMemory(time.Now), Bus: bus.NewLocal(), IDs: id.NewSource(time.Now), Now: time.Now, Log: slog.Default(),
	}), t}
}

func (r rig) create(name string, firstParty bool) partners.Credentials {
	return contract.Must(r.Create(r.t.Context(), name, partners.Kind{FirstParty: firstParty}, partners.Terms{}))(r.t)
}

func (r rig) publish(name string, documents ...partners.Document) error {
	_, err := r.Publish(r.t.Context(), name, documents, false, func(string) (partners.Operation, error) { return partners.Operation{Kind: "query"}, nil })
	return err
}

func TestFirstPartyAppsAgreeOnEveryID(t *testing.T) {
	r := newRig(t)
	refusals := make([]error, 4)
	var apps sync.WaitGroup
	for i := range refusals {
		name := "app" + strconv.Itoa(i)
		r.create(name, true)
		apps.Go(func() { refusals[i] = r.publish(name, partners.Document{ID: "1", Text: name}) })
	}
	apps.Wait()

	winner := contract.Must(r.Approved(t.Context(), auth.Viewer{}, "1"))(t)
	require.NotEmpty(t, winner)
	for i, err := range refusals {
		name := "app" + strconv.Itoa(i)
		assert.Equal(t, name != winner, fault.Is(err, fault.BadUserInput), "%s: %v", name, err)
		assert.NoError(t, r.publish(name, partners.Document{ID: "1", Text: winner}))
	}
}

func TestAnIDOrAHashStandsForOneText(t *testing.T) {
	r := newRig(t)
	viewer := contract.Must(r.Verify(t.Context(), r.create("acme", false)))(t).Viewer()
	hashOfA := fmt.Sprintf("%x", sha256.Sum256([]byte("a")))
	a, impostor := partners.Document{ID: " sha256:1", Text: "a"}, partners.Document{ID: hashOfA, Text: "b"}

	assert.ErrorContains(t, r.publish("acme", a, impostor), "already stands for another text")
	assert.ErrorContains(t, r.publish("acme", impostor, a), "already the id of another text")
	assert.ErrorContains(t, r.publish("acme", contract.Must(partners.ParseManifest(`{"1": "a", "1": "b"}`))(t)...), "another text")
	assert.ErrorContains(t, r.publish("acme", partners.Document{ID: "a\nb", Text: "a"}), "printable")
	assert.Empty(t, contract.Must(r.Approved(t.Context(), viewer, "1"))(t))

	require.NoError(t, r.publish("acme", a, a))
	for _, key := range []string{"1", "sha256:1", hashOfA} {
		assert.Equal(t, "a", contract.Must(r.Approved(t.Context(), viewer, key))(t))
	}
}

func TestWhatAPartnerHasPublishedIsLimited(t *testing.T) {
	r := newRig(t)
	r.create("acme", false)
	assert.ErrorContains(t, r.publish("acme"), "from 1 to 10000")
	documents := make([]partners.Document, 10_000)
	for i := range documents {
		documents[i] = partners.Document{ID: strconv.Itoa(i), Text: "a"}
	}
	require.NoError(t, r.publish("acme", documents...))
	assert.True(t, fault.Is(r.publish("acme", partners.Document{ID: "more", Text: "a"}), fault.LimitExceeded))
}

func TestBadTermsAreRefused(t *testing.T) {
	r := newRig(t)
	for _, name := range []string{"", "two words", "é", strings.Repeat("a", 65)} {
		_, err := r.Create(t.Context(), name, partners.Kind{}, partners.Terms{})
		assert.ErrorContains(t, err, "a name is")
	}
	for want, terms := range map[string]partners.Terms{
		"the scopes are": {Scopes: []string{"read", "admin"}}, "the quota": {Points: new(0)}, "the window": {Window: new(1500 * time.Millisecond)},
	} {
		_, err := r.Create(t.Context(), "acme", partners.Kind{}, terms)
		assert.ErrorContains(t, err, want)
	}
	assert.Empty(t, contract.Must(r.List(t.Context()))(t))
}

func TestASecretIsNotKept(t *testing.T) {
	r := newRig(t)
	credentials := r.create("acme", false)
	assert.NotContains(t, fmt.Sprint(contract.Must(r.List(t.Context()))(t)), credentials.ClientSecret)
}
