package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"
	"github.com/stretchr/testify/assert"

	"tidings/internal/contract"
	"tidings/internal/testrig"
	"tidings/internal/testrig/browser"
)

func TestThePagesInChromium(t *testing.T) {
	t.Parallel()
	tab, box := browser.Start(t), testrig.NewMailbox(t)
	site := testrig.Start(t, box.Flags...)
	reader := signUpWithEmail(site, "reader", "reader@example.org")
	verified := func() bool { return reader.Do(`{ me { emailVerified } }`).Get("me.emailVerified").Bool() }

	t.Log("a mailed link does nothing until its button is pressed")
	tab.Open(box.Next().Link)
	assert.Equal(t, "384px", tab.Evaluate(`getComputedStyle(document.querySelector("main")).maxWidth`), "the policy lets the style through")
	assert.False(t, verified())
	tab.Press("Confirm")
	assert.True(t, verified())

	secret := reader.Do(`mutation($p: String!) { startTwoFactor(password: $p) { secret } }`, vars{"p": testrig.Password}).Get("startTwoFactor.secret").Str
	recovery := reader.Do(`mutation($c: String!) { confirmTwoFactor(code: $c) { codes } }`,
		vars{"c": contract.Must(totp.GenerateCode(secret, time.Now()))(t)}).Get("confirmTwoFactor.codes.0").Str
	native := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "Back in the app") }))
	defer native.Close()
	const title, hint = `<b>Demo</b> & "Reader"`, `"><script>document.write(1)</script>`
	app := registerApp(t, site, "app", "--public", "--title", title, "--redirect-uri=http://127.0.0.1/back")
	request := site.URL + app.request("redirect_uri", native.URL+"/back")

	t.Log("what an app says stays text")
	tab.Open(site.URL + app.request("login_hint", hint))
	assert.Contains(t, tab.Text(), title)
	assert.Equal(t, hint, tab.Evaluate(`document.getElementById("login").value`))

	t.Log("a forgotten password is reset")
	site.Advance(time.Minute)
	tab.Press("Forgot your password?")
	tab.Fill("Handle or email", "reader")
	tab.Press("Mail me a link")
	link := box.Next().Link
	for _, step := range [][2]string{{"short", "The password must be 8 to"}, {newPassword, "has been changed"}, {newPassword, "This link has been used"}} {
		tab.Open(link)
		tab.Fill("New password", step[0])
		tab.Press("Change password")
		assert.Contains(t, tab.Text(), step[1])
	}

	t.Log("signing in takes the password, a code and consent")
	tab.Open(request)
	tab.Fill("Handle or email", "Reader@example.org")
	tab.Fill("Password", testrig.Password)
	tab.Press("Sign in")
	assert.Contains(t, tab.Text(), "The login or the password is wrong")
	tab.Fill("Password", newPassword)
	tab.Press("Sign in")
	tab.Fill("Code", "wrong")
	tab.Press("Continue")
	assert.Contains(t, tab.Evaluate(`document.querySelector("[role=alert]").innerText`), "code")
	tab.Fill("Code", recovery)
	tab.Press("Continue")
	assert.Contains(t, tab.Text(), title+" asks to use your account, @reader")
	tab.Press("Allow")
	code := tab.Evaluate(`new URL(location).searchParams.get("code")`)
	assert.Empty(t, tab.Evaluate("document.referrer"))
	assert.Equal(t, reader.ID, userInfo(app.with(app.trade(code, "redirect_uri", native.URL+"/back"))).Get("sub").Str)

	tab.Open(request)
	tab.Press("Cancel")
	assert.Contains(t, tab.Evaluate("location.search"), "error=access_denied")
	tab.Open(site.URL + app.request("redirect_uri", native.URL))
	assert.Contains(t, tab.Text(), "not registered")
}
