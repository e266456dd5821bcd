package pages

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"tidings/internal/fault"
	"tidings/subgraphs/users"
	"tidings/subgraphs/users/oauth"
)

const (
	formLifetime = time.Hour
	// provenLifetime is for the forms that come after a right password.
	provenLifetime = 10 * time.Minute
)

// state is what one form hands to the next. It is sealed to that form and to the browser's cookie, so it
// also stops another site from posting for the browser.
type state struct {
	ExpiresAt time.Time
	Request   oauth.Request `json:",omitzero"`
	Login     string        `json:",omitzero"`
	// Password is there only while a code is owed, since the two are checked together.
	Password   string       `json:",omitzero"`
	Proven     users.Proven `json:",omitzero"`
	SignedInAt time.Time    `json:",omitzero"`
	Token      string       `json:",omitzero"` // A mailed link's.
}

func (v visit) within(lifetime time.Duration, s state) state {
	s.ExpiresAt = v.Now().Add(lifetime)
	return s
}

func label(form, browser string) string { return "form 1 " + form + " " + browser }

// cookie returns the browser's, which has no value if it has none. It only tells browsers apart, and signs nobody in.
func (v visit) cookie() *http.Cookie {
	cookie := &http.Cookie{Name: "tidings-forms", Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode} //nolint:gosec // Secure wherever there is HTTPS.
	if cookie.Secure = strings.HasPrefix(v.BaseURL, "https:"); cookie.Secure {
		cookie.Name = "__Host-" + cookie.Name // Which no other host of the domain can set.
	}
	if held, err := v.r.Cookie(cookie.Name); err == nil {
		cookie.Value = held.Value
	}
	return cookie
}

// ask shows a form, with what went wrong the last time that it was sent, if anything did.
func (v visit) ask(form string, s state, problem error) error {
	cookie := v.cookie() //nolint:gosec // See there.
	if cookie.Value == "" {
		cookie.Value = rand.Text()
		http.SetCookie(v.w, cookie)
	}
	encoded, err := json.Marshal(s) //nolint:gosec // It is sealed before it leaves.
	if err == nil {
		v.show(form, view{State: v.Vault.Seal(label(form, cookie.Value), string(encoded)), Request: s.Request, Login: s.Login}, problem)
	}
	return err
}

// posted hands on the state of a form that this browser was shown.
func posted(form string, handle func(visit, state) error) func(visit) error {
	return func(v visit) error {
		var s state
		opened, err := v.Vault.Open(label(form, v.cookie().Value), v.r.PostForm.Get("state"))
		if err != nil || json.Unmarshal([]byte(opened), &s) != nil || v.Now().After(s.ExpiresAt) {
			return fault.New(fault.Forbidden, "this form has expired, or your browser did not keep its cookie: go back to the app or the link, and start again")
		}
		return handle(v, s)
	}
}
