package vault_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"tidings/internal/contract"
	"tidings/internal/secrets"
	"tidings/internal/vault"
)

func TestAValueOpensOnlyWholeAndUnderItsLabel(t *testing.T) {
	v := vault.New(secrets.New().DataKeys(), time.Now)
	sealed := v.Seal("a", "text")
	assert.NotEqual(t, sealed, v.Seal("a", "text"))
	assert.Equal(t, "text", contract.Must(v.Open("a", sealed))(t))

	foreign := vault.New(secrets.New().DataKeys(), time.Now).Seal("a", "text")
	for _, bad := range []string{v.Seal("b", "text"), sealed[:len(sealed)-4], v.Prefix(), "text", foreign} {
		_, err := v.Open("a", bad)
		assert.Error(t, err, bad)
	}
}

func TestANewKeyOpensAtOnceAndSealsOnlyWhenItsTimeHasCome(t *testing.T) {
	start, before := time.Now(), secrets.New()
	after := before.Rotate(start.Add(time.Hour))
	at := func(s secrets.Secrets, d time.Duration) *vault.Vault {
		return vault.New(s.DataKeys(), func() time.Time { return start.Add(d) })
	}
	assert.Equal(t, "text", contract.Must(at(before, 0).Open("a", at(after, 0).Seal("a", "text")))(t))

	late := at(after, time.Hour).Seal("a", "text")
	assert.Equal(t, "text", contract.Must(at(after, 0).Open("a", late))(t))
	_, err := at(before, time.Hour).Open("a", late)
	assert.Error(t, err)
}

func TestPartsCannotRunTogether(t *testing.T) {
	signer := vault.Signer("key")
	assert.True(t, signer.Signed(signer.Sign("ab", "c"), "ab", "c"))
	assert.False(t, signer.Signed(signer.Sign("ab", "c"), "a", "bc"))
}
