package e2e

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/testrig"
)

//nolint:gosec // These are operations, and a password for tests.
const (
	changePassword = `mutation($old: String!, $new: String!) { changePassword(input: {proof: {password: $old}, newPassword: $new}) { accessToken } }`
	changeEmail    = `mutation($email: String!, $password: String!) { changeEmail(email: $email, proof: {password: $password}) { user { email emailVerified } } }`
	requestReset   = `mutation($login: String!) { requestPasswordReset(login: $login) }`
	resetPassword  = `mutation($token: String!, $new: String!) { resetPassword(token: $token, newPassword: $new) }`
	verifyEmail    = `mutation($token: String!) { verifyEmail(token: $token) }`
	signInWithCode = `mutation($login: String!, $password: String!, $code: String) {
		signIn(input: {login: $login, password: $password, code: $code}) { accessToken codeRequired user { id } } }`
	newPassword = "another test password"
)

func signUpWithEmail(site *testrig.Site, handle, email string) *testrig.Client {
	site.Anonymous().Do(signUp, vars{"input": vars{"handle": handle, "password": testrig.Password, "email": email}})
	return site.SignIn(handle, testrig.Password)
}

func TestChangingThePasswordEndsEverySession(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	laptop := site.SignUp("reader")
	thief := site.SignIn("reader", testrig.Password)
	socket := thief.Listen(thief.LiveCursor(), "kind")
	assert.Equal(t, "BAD_USER_INPUT password", thief.Refused(changePassword, vars{"old": "a guess", "new": newPassword}))
	assert.Equal(t, "BAD_USER_INPUT newPassword", laptop.Refused(changePassword, vars{"old": testrig.Password, "new": "short"}))

	token := laptop.Do(changePassword, vars{"old": testrig.Password, "new": newPassword}).Get("changePassword.accessToken").Str

	assert.Equal(t, closeForbidden, socket.Closed())
	for _, before := range []*testrig.Client{laptop, thief} {
		assert.Equal(t, "UNAUTHENTICATED", before.Refused(whoAmI))
		assert.Contains(t, site.Anonymous().Refused(refresh, vars{"token": before.RefreshToken}), "UNAUTHENTICATED")
	}
	assert.Len(t, laptop.With("Authorization", "Bearer "+token).Do(`{ sessions { edges { cursor } } }`).Get("sessions.edges").Array(), 1)
	assert.Equal(t, "UNAUTHENTICATED", site.Anonymous().Refused(signIn, vars{"login": "reader", "password": testrig.Password}))
	site.SignIn("reader", newPassword)
}

func TestAnAddressIsVerifiedByMail(t *testing.T) {
	t.Parallel()
	box := testrig.NewMailbox(t)
	site := testrig.Start(t, box.Flags...)
	box.Busy.Store(1)
	reader := signUpWithEmail(site, "reader", "reader@example.org")
	site.Advance(time.Minute) // The mail was put off, and is tried again.
	first := box.Next()
	assert.Equal(t, "reader@example.org", first.To)
	assert.True(t, strings.HasPrefix(first.Link, site.URL+"/account/verify-email?"), first.Link)

	assert.JSONEq(t, `{"email": "new@example.org", "emailVerified": false}`,
		reader.Do(changeEmail, vars{"email": " new@example.org ", "password": testrig.Password}).Get("changeEmail.user").Raw)
	second := box.Next()
	assert.Equal(t, "RATE_LIMITED", reader.Refused(`mutation { requestEmailVerification }`))
	assert.Equal(t, "BAD_USER_INPUT token", reader.Refused(verifyEmail, vars{"token": first.Token}), "it was for the old address")
	assert.Equal(t, "BAD_USER_INPUT token", reader.Refused(resetPassword, vars{"token": second.Token, "new": newPassword}))

	site.Anonymous().Do(verifyEmail, vars{"token": second.Token})
	assert.True(t, reader.Do(`{ me { emailVerified } }`).Get("me.emailVerified").Bool())
	assert.Equal(t, reader.ID, site.SignIn("NEW@example.org", testrig.Password).ID)
	signUpWithEmail(site, "other", "reader@example.org")
}

func TestAForgottenPasswordIsResetByMail(t *testing.T) {
	t.Parallel()
	box := testrig.NewMailbox(t)
	site := testrig.Start(t, box.Flags...)
	reader, visitor := signUpWithEmail(site, "reader", "reader@example.org"), site.Anonymous()
	box.Next()

	answer := visitor.Try(requestReset, vars{"login": "Reader@example.org "}).Body
	assert.Equal(t, answer, visitor.Try(requestReset, vars{"login": "nobody@example.org"}).Body)
	assert.Equal(t, answer, visitor.Try(requestReset, vars{"login": "reader"}).Body)
	stale := box.Next()
	site.Settle()
	assert.True(t, box.Empty(), "one mail a minute, and none to a stranger")

	site.Advance(61 * time.Minute)
	assert.Equal(t, "BAD_USER_INPUT token", visitor.Refused(resetPassword, vars{"token": stale.Token, "new": newPassword}))
	reader = refreshed(site, reader)
	visitor.Do(requestReset, vars{"login": "reader"})
	reset := vars{"token": box.Next().Token, "new": newPassword}
	visitor.Do(resetPassword, reset)

	assert.Equal(t, "UNAUTHENTICATED", reader.Refused(whoAmI))
	assert.Equal(t, "BAD_USER_INPUT token", visitor.Refused(resetPassword, reset), "a link works once")
	site.SignIn("reader", newPassword)

	site.Restart()
	assert.Equal(t, "UNAVAILABLE", visitor.Refused(requestReset, vars{"login": "reader"}), "a site without mail says so")
}

func TestAnEmailHasOneOwnerInAnyCaseOrForm(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	owner, other := signUpWithEmail(site, "owner", "caf\u00e9.οδος@example.org"), site.SignUp("other")
	for _, spelling := range []string{"CAFE\u0301.ΟΔΟΣ@EXAMPLE.ORG", "ｃａｆ\u00e9.οδοσ@example.org"} {
		assert.Equal(t, "CONFLICT email", site.Anonymous().Refused(signUp, vars{"input": vars{"handle": "third", "password": testrig.Password, "email": spelling}}))
		assert.Equal(t, "CONFLICT email", other.Refused(changeEmail, vars{"email": spelling, "password": testrig.Password}))
		assert.Equal(t, owner.ID, site.SignIn("\u00a0"+spelling+"\n", testrig.Password).ID)
	}
}

func TestASecondFactorIsOwedOnceConfirmed(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	reader, visitor := site.SignUp("reader"), site.Anonymous()
	password := vars{"password": testrig.Password}
	const start = `mutation($password: String!) { startTwoFactor(password: $password) { uri } }`
	app := contract.Must(otp.NewKeyFromURL(reader.Do(start, password).Get("startTwoFactor.uri").Str))(t)
	codeIn := func(d time.Duration) string {
		return contract.Must(totp.GenerateCode(app.Secret(), time.Now().Add(d)))(t)
	}
	with := func(code string) vars { return vars{"login": "reader", "password": testrig.Password, "code": code} }
	site.SignIn("reader", testrig.Password)

	const confirm = `mutation($code: String!) { confirmTwoFactor(code: $code) { codes } }`
	assert.Equal(t, "BAD_USER_INPUT code", reader.Refused(confirm, vars{"code": codeIn(time.Hour)}))
	recovery := testrig.Strings(reader.Do(confirm, vars{"code": codeIn(0)}).Get("confirmTwoFactor.codes"))
	require.Len(t, recovery, 10)
	assert.Equal(t, "CONFLICT", reader.Refused(start, password))

	assert.JSONEq(t, `{"accessToken": null, "codeRequired": true, "user": null}`, visitor.Do(signInWithCode, with("")).Get("signIn").Raw)
	site.Advance(5 * time.Minute)
	code := codeIn(5 * time.Minute)
	for _, typed := range []string{code[:3] + " " + code[3:], " " + strings.ToUpper(recovery[0])} {
		assert.Equal(t, "UNAUTHENTICATED", visitor.Refused(signInWithCode, vars{"login": "reader", "password": "a guess", "code": typed}))
		assert.Equal(t, reader.ID, visitor.Do(signInWithCode, with(typed)).Get("signIn.user.id").Str)
		assert.Equal(t, "UNAUTHENTICATED code", visitor.Refused(signInWithCode, with(typed)), "a code works once")
	}

	const renew = `mutation($password: String!, $code: String) { renewRecoveryCodes(proof: {password: $password, code: $code}) { codes } }`
	const remove = `mutation($password: String!, $code: String) { removeTwoFactor(proof: {password: $password, code: $code}) { user { twoFactorEnabled } } }`
	renewed := reader.Do(renew, with(recovery[1])).Get("renewRecoveryCodes.codes.0").Str
	for _, wrong := range []string{"", recovery[2]} {
		assert.Equal(t, "BAD_USER_INPUT code", reader.Refused(remove, with(wrong)))
	}
	assert.Equal(t, "false", reader.Do(remove, with(renewed)).Get("removeTwoFactor.user.twoFactorEnabled").Raw)
	site.SignIn("reader", testrig.Password)
}

// guess makes wrong attempts at once, and returns how many were judged and not throttled.
func guess(c *testrig.Client, attempts int, login func(int) string) (judged int) {
	var guesses sync.WaitGroup
	codes := make([]string, attempts)
	for i := range codes {
		guesses.Go(func() { codes[i] = c.Refused(signIn, vars{"login": login(i), "password": "a guess"}) })
	}
	guesses.Wait()
	return strings.Count(strings.Join(codes, " "), "UNAUTHENTICATED")
}

func TestFailedLoginsAreThrottledAlikeForAnyLogin(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t, "--no-rate-limits=false", "--rate-limit-anonymous=10000", "--trusted-proxies=127.0.0.1/32")
	site.SignUp("reader")
	from := func(n int) *testrig.Client {
		return site.Anonymous().With("X-Forwarded-For", fmt.Sprint("192.0.2.", n))
	}
	right := vars{"login": "reader", "password": testrig.Password}

	for _, login := range []string{"reader", "nobody"} {
		assert.Equal(t, 10, guess(from(1), 14, func(i int) string { return []string{login, " @" + strings.ToUpper(login)}[i%2] }), login)
	}
	assert.Equal(t, "RATE_LIMITED", from(1).Refused(signIn, right))
	from(2).Do(signIn, right)

	site.Restart("--no-rate-limits=false", "--rate-limit-anonymous=10000")
	for n := range 2 {
		assert.Equal(t, 10*(1-n), guess(from(10+n), 10, func(int) string { return "third" }), "without a proxy, the header is the caller's own word")
	}
}
