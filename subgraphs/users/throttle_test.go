package users_test

import (
	"net/netip"
	"strconv"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"
	"github.com/stretchr/testify/assert"

	"tidings/internal/auth"
	"tidings/internal/contract"
	"tidings/internal/fault"
	"tidings/internal/quota"
	"tidings/internal/secrets"
	"tidings/subgraphs/users"
)

func TestFailuresAreCountedByLoginAndByAddress(t *testing.T) {
	now := time.Now()
	d := deps(firstSQLite(t), secrets.New())
	d.Failures = quota.NewMemory(func() time.Time { return now })
	service := users.New(d)
	attempt := func(address, account int, password string) error {
		ctx := auth.WithOrigin(t.Context(), auth.Origin{Address: netip.AddrFrom4([4]byte{192, 0, 2, byte(address)})})
		_, err := service.Prove(ctx, "user"+strconv.Itoa(account), users.Proof{Password: password})
		return err
	}
	judged := func(wrong func(i int) error) (n int) {
		for i := range oldAccounts {
			if fault.Is(wrong(i), fault.Unauthenticated) {
				n++
			}
		}
		return n
	}

	for range 200 {
		assert.NoError(t, attempt(200, 0, password), "successes do not count")
	}
	assert.Equal(t, 100, judged(func(i int) error { return attempt(200, i, "a guess") }), "one address, many accounts")
	assert.Equal(t, 50, judged(func(i int) error { return attempt(i, 119, "a guess") }), "one account, many addresses")
	assert.True(t, fault.Is(attempt(201, 119, password), fault.RateLimited))

	now = now.Add(15 * time.Minute)
	assert.NoError(t, attempt(200, 119, password))
}

func TestWrongCodesAreCountedForTheAccountForADay(t *testing.T) {
	now, ctx, owner := time.Now(), t.Context(), auth.Viewer{UserID: "usr_1"}
	d := deps(firstSQLite(t), secrets.New())
	d.Now, d.Settings.BaseURL = func() time.Time { return now }, "https://example.org"
	d.Failures = quota.NewMemory(d.Now)
	service := users.New(d)
	secret := contract.Must(service.StartTwoFactor(ctx, owner, password))(t).Secret
	right := func() string { return contract.Must(totp.GenerateCode(secret, now))(t) }
	judged := func(guess func() error) (n int) {
		for range 40 {
			now = now.Add(15 * time.Minute) // So that the counts of logins never bind.
			if !fault.Is(guess(), fault.RateLimited) {
				n++
			}
		}
		return n
	}
	signIn := func(code string) error {
		_, err := service.Prove(ctx, "user1", users.Proof{Password: password, Code: code})
		return err
	}

	assert.Equal(t, 20, judged(func() error {
		_, err := service.ConfirmTwoFactor(ctx, owner, "guess")
		return err
	}))
	now = now.Add(24 * time.Hour)
	recovery := contract.Must(service.ConfirmTwoFactor(ctx, owner, right()))(t)

	assert.Equal(t, 20, judged(func() error { return signIn("guess") }))
	assert.True(t, fault.Is(signIn(right()), fault.RateLimited))
	assert.NoError(t, signIn(recovery[0]))
	now = now.Add(24 * time.Hour)
	assert.NoError(t, signIn(right()))
}

func TestABarredPasswordSignsInToNoAccount(t *testing.T) {
	d := deps(firstSQLite(t), secrets.New())
	d.Settings.BarredPassword = password
	_, err := users.New(d).Prove(t.Context(), "user1", users.Proof{Password: password})
	assert.True(t, fault.Is(err, fault.Unauthenticated))
}
